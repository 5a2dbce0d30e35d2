#include "render/ledger/ledger.hpp"

#include <absl/strings/strip.h>
#include <algorithm>
#include <array>
#include <stdexcept>

#include "render/base/text.hpp"

namespace stackvend {
// The ledger keeps both of these as text.
constexpr std::string_view kSharedPrefix = "a share in ";

void to_json(Json& json, const Claim& claim) { json = std::string(claim.shared ? kSharedPrefix : "") + claim.what; }
void to_json(Json& json, const LeftBehind& left) { json = left.text(); }

void from_json(const Json& json, Claim& claim) {
  std::string_view text = json.get_ref<const std::string&>();
  claim.shared = absl::ConsumePrefix(&text, kSharedPrefix);
  claim.what = text;
}

void from_json(const Json& json, LeftBehind& left) {
  std::string_view text = json.get_ref<const std::string&>();
  const std::string_view until = LeftBehind::kUntil;
  if (const std::size_t at = text.rfind(until); at != std::string_view::npos && !text.starts_with(kStoreDocument)) {
    left.expires = true;
    left.until = parse_time(text.substr(at + until.size()));
    text = text.substr(0, at);
  }
  const std::size_t space = text.find(' ', text.starts_with(kStoreDocument) ? kStoreDocument.size() : 0);
  left.kind = text.substr(0, space);
  if (space != std::string_view::npos) left.name = text.substr(space + 1);
}

namespace {

// In the order of each enum. These words are part of the ledger's format.
constexpr std::array kWaves = {"Workload", "Content", "Credential", "Account", "Stack"};
constexpr std::array kDeletions = {"Never", "Always", "WhenArmed", "OnItsTurn"};
constexpr std::array kProtections = {"Retain", "Armed", "Released"};
constexpr std::array kStandings = {"Withheld", "Published", "Withdrawn"};

// A member that has its default value is left out.
class Encoder {
 public:
  template <class T>
  void operator()(const char* key, const T& value) {
    if (value != T()) json[key] = value;
  }
  template <class Enum, std::size_t N>
  void operator()(const char* key, Enum value, const std::array<const char*, N>& words) {
    json[key] = word_of(value, words);
  }
  Json json = Json::object();
};

struct Decoder {
  template <class T>
  void operator()(const char* key, T& value) const {
    if (json.contains(key)) value = json[key].get<T>();
  }
  template <class Enum, std::size_t N>
  void operator()(const char* key, Enum& value, const std::array<const char*, N>& words) const {
    const std::optional<Enum> found = named<Enum>(json.at(key).get<std::string>(), words);
    if (!found) throw std::invalid_argument(key);
    value = *found;
  }
  const Json& json;
};

// Each list serves both directions, so that they cannot drift apart.
void identity_members(auto&& code, auto& id) {
  code("kind", id.kind);
  code("namespace", id.namespace_);
  code("name", id.name);
}

void child_members(auto&& code, auto& child) {
  code("logicalName", child.logical_name);
  code("group", child.type.group);
  code("version", child.type.version);
  code("kind", child.type.kind);
  code("plural", child.type.plural);
  code("name", child.name);
  code("gate", child.gate);
  code("wave", child.wave, kWaves);
  code("deletion", child.deletion, kDeletions);
  code("standing", child.standing, kStandings);
  if (child.is_protected()) code("protection", child.protection, kProtections);
  code("epoch", child.epoch);
  code("externalName", child.external_name);
  code("leaves", child.leaves);
  code("yielded", child.generated);
  code("lastManifest", child.last_manifest);
  code("revoking", child.revoking);
  code("revocationEpoch", child.revocation_epoch);
  code("adopts", child.adopts);
}

void grant_members(auto&& code, auto& grant) {
  code("type", grant.type, kHolders);
  code("holder", grant.holder);
  code("right", grant.right);
  code("list", grant.list);
  code("child", grant.child);
  code("permissions", grant.permissions);
}

void decommission_members(auto&& code, auto& state) {
  code("stage", state.stage, kStages);
  code("sourceCommit", state.source_commit);
  code("evidence", state.evidence);
  code("protection", state.protection, kProtections);
  code("epoch", state.epoch);
  code("combinedReviews", state.combined_reviews);
  code("needsNewReview", state.needs_new_review);
  code("withdrew", state.withdrew);
}

void rollout_members(auto&& code, auto& state) {
  code("basis", state.basis);
  code("undo", state.undo);
  code("taken", state.taken);
}

void record_members(auto&& code, auto& record) {
  identity_members(code, record.id);
  code("uid", record.uid);
  code("path", record.path);
  code("unit", record.unit);
  code("stack", record.stack);
  code("spec", record.spec);
  code("claims", record.claims);
  code("memory", record.memory.entries);
  code("leftBehind", record.left_behind);
}

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

bool is_path_segment(const std::string& name) { return matches(name, "^[A-Za-z0-9][A-Za-z0-9.-]*$"); }

// These names become paths on the output branch.
bool has_sound_names(const Record& record) {
  const auto is_sound = [](const ChildRecord& child) {
    return is_path_segment(child.type.group) && is_path_segment(child.type.kind) && is_path_segment(child.name);
  };
  return is_path_segment(record.id.kind) && is_path_segment(record.id.namespace_) && is_path_segment(record.id.name) &&
         is_path_segment(record.unit) && std::ranges::all_of(record.children, is_sound) &&
         std::ranges::all_of(record.watched, is_sound);
}

}  // namespace

std::string encode_record(const Record& record) {
  Encoder whole, decommission;
  record_members(whole, record);
  if (const auto claims = whole.json.find("claims"); claims != whole.json.end())
    std::ranges::sort(claims->get_ref<Json::array_t&>());
  decommission_members(decommission, record.decommission);
  whole.json["decommission"] = std::move(decommission.json);
  if (record.rollout != RolloutState()) {
    Encoder rollout;
    rollout_members(rollout, record.rollout);
    if (record.rollout.sound_since) rollout("soundSince", format_time(*record.rollout.sound_since));
    whole.json["rollout"] = std::move(rollout.json);
  }
  if (record.parent) {
    Encoder parent;
    identity_members(parent, *record.parent);
    whole.json["parent"] = std::move(parent.json);
  }
  for (const ChildRecord& child : record.watched) {
    Encoder entry;
    child_members(entry, child);
    whole.json["watched"].push_back(std::move(entry.json));
  }
  for (const Grant& grant : record.dropped_grants) {
    Encoder entry;
    grant_members(entry, grant);
    whole.json["droppedGrants"].push_back(std::move(entry.json));
  }
  // One child to a line keeps the file short and its diffs readable.
  std::string text = "{\n  \"children\": [";
  for (const ChildRecord& child : record.children) {
    Encoder line;
    child_members(line, child);
    text += (&child == record.children.data() ? "\n    " : ",\n    ") + dump(line.json, -1);
  }
  text += "\n  ]," + dump(whole.json, 2).substr(1) + "\n";
  for (std::size_t at = 0; (at = text.find("+argocd:", at)) != std::string::npos;) text.replace(at, 1, "\\u002b");
  return text;
}

std::optional<Record> decode_record(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    Record record;
    record_members(Decoder{json}, record);
    decommission_members(Decoder{json.at("decommission")}, record.decommission);
    if (json.contains("rollout")) rollout_members(Decoder{json["rollout"]}, record.rollout);
    record.rollout.sound_since = parse_time(text_at(json, "/rollout/soundSince"));
    if (json.contains("parent")) identity_members(Decoder{json["parent"]}, record.parent.emplace());
    for (const Json& child : json.at("children")) child_members(Decoder{child}, record.children.emplace_back());
    for (const Json& child : json.value("watched", Json::array()))
      child_members(Decoder{child}, record.watched.emplace_back());
    for (const Json& grant : json.value("droppedGrants", Json::array()))
      grant_members(Decoder{grant}, record.dropped_grants.emplace_back());
    if (!record.spec.is_object() || !has_sound_names(record)) return std::nullopt;
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace stackvend
