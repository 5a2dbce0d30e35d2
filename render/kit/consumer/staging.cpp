#include "render/kit/consumer/staging.hpp"

#include <algorithm>

#include "render/model/fingerprint.hpp"

namespace stackvend::consumer {
namespace {

constexpr const char* kMigratingKey = "migrating";

// The fields that say whose credential it is, for which stack, and where it goes.
Json identity_of(const Json& spec) {
  Json cut = Json::object();
  for (const char* path :
       {"/providerConfigRef", "/writeConnectionSecretToRef", "/forProvider/name", "/forProvider/namePrefix",
        "/forProvider/region", "/forProvider/realm", "/forProvider/accessPolicyId", "/selector", "/data/0/match"})
    if (const Json::json_pointer pointer(path); spec.contains(pointer)) cut[pointer] = spec.at(pointer);
  return cut;
}

std::vector<Json> decode_renderings(const std::optional<std::string>& text) {
  const Json list = Json::parse(text.value_or("[]"), nullptr, false);
  return list.is_array() ? list.get<std::vector<Json>>() : std::vector<Json>();
}

}  // namespace

Staging::Staging(Rendering& out, const Values& identity)
    : out_(out), migrating_(out.recall(kMigratingKey).has_value()) {
  for (const auto& [key, value] : identity) {
    migrating_ = migrating_ || out.recall(key).value_or(value) != value;
    out.remember(key, value);
  }
}

Lookup Staging::live(const Child& child) const {
  const Lookup seen = out_.look(child);
  return seen.present() && seen.object->terminating ? Lookup{Presence::Absent} : seen;
}

bool Staging::exists(const Child& child) const { return out_.published(child) || live(child).present(); }

void Staging::carry_id(const std::string& key) {
  if (!migrating_) out_.known(key, std::nullopt);
}

Staging::Match Staging::want_checked(const Child& child, const Gate& gate, const std::function<Json()>& spec,
                                     Compare compare) {
  const std::string key = "renderings of " + name_of(child);
  std::vector<Json> renderings = decode_renderings(out_.recall(key));
  out_.want(child, gate, [&] {
    Json now = spec();
    if (renderings.empty() || renderings.back() != now) renderings.push_back(now);
    return now;
  });
  if (renderings.empty()) return {};

  Match match;
  if (const Lookup seen = live(child); seen.present() && !out_.surroundings().observed.assumed()) {
    const auto difference = [&](const Json& rendering) {
      return first_difference(compare == Compare::Whole ? rendering : identity_of(rendering), *seen.object);
    };
    if (std::ranges::all_of(renderings, [&](const Json& each) { return difference(each).has_value(); }))
      match.foreign = difference(renderings.back());
    else
      match.lags = difference(renderings.back()).has_value();
    // Argo CD does not go back, so whatever came before the live rendering is forgotten.
    const auto applied = std::find_if(renderings.rbegin(), renderings.rend(),
                                      [&](const Json& each) { return !first_difference(each, *seen.object); });
    if (applied != renderings.rend()) renderings.erase(renderings.begin(), std::prev(applied.base()));
  }
  out_.remember(key, Json(renderings).dump());
  return match;
}

void Staging::finish(const Gate& last) {
  wanted_ = Rendering(out_).take().wanted;
  sees_all_ = std::ranges::none_of(wanted_, [&](const Rendering::Wanted& each) {
    return out_.look(each.child).presence == Presence::Unknown && (each.child.observe_only || exists(each.child));
  });
  if (last.open()) return;
  if (migrating_) out_.remember(kMigratingKey, "true");
  if (migrating_ || !sees_all_) return;

  const auto stranded = std::ranges::find_if(
      wanted_, [&](const Rendering::Wanted& each) { return each.gate.holds() && exists(each.child); });
  if (stranded == wanted_.end()) return;
  const auto lost = std::ranges::find_if(
      wanted_, [&](const Rendering::Wanted& each) { return each.child.observe_only && !live(each.child).present(); });
  report({side_of((lost == wanted_.end() ? stranded : lost)->child), "DependencyLost",
          name_of(stranded->child) + " exists, and cannot be rendered without " + stranded->gate.blocker->text,
          "Every child is held as it is until that is back; see the object's conditions (kubectl describe).", true});
}

}  // namespace stackvend::consumer
