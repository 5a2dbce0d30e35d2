#include "render/engine/decide/recovery.hpp"

#include "render/input/yaml/text_forms.hpp"
#include "render/kit/tokens.hpp"
#include "render/ledger/ledger.hpp"
#include "render/lifecycle/protection.hpp"
#include "render/provider/managed.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

constexpr const char* kExternalNameKey = "crossplane.io/external-name";

class Recovery {
 public:
  Recovery(const PassContext& pass, const Record& published) : pass_(pass), published_(published), record_(published) {}

  // In the same cluster, one object that is gone is Argo CD's to bring back.
  bool is_called_for() const {
    if (pass_.input.settings.cluster_is_new) return !published_.decommission.removed();
    const auto is_there = [&](const ChildRecord& child) { return was_made(child) && !is_lost(child); };
    return std::ranges::any_of(published_.children, was_made) && std::ranges::none_of(published_.children, is_there);
  }

  Record run() {
    for (const ChildRecord& child : record_.children)
      if (child.standing == Standing::Published && !child.generated)
        manifests_[name_of(child)] = pass_.output.manifest(manifest_path(record_, child));
    disarm();
    std::set<std::string> lost_tokens;
    for (ChildRecord& child : record_.children) {
      if (!was_made(child) || !is_lost(child)) continue;
      if (traits_of(child.type).adoption != Adoption::Never)
        adopt(child);
      else if (traits_of(child.type).renewed_by_clock)
        give_up(child);  // its kind then starts the next
      else if (traits_of(child.type).expiry && !record_.decommission.removing())
        lost_tokens.insert(generation_of(child.name).first);
    }
    for (const std::string& first : lost_tokens) renew(first);
    return record_;
  }

  void write() {
    for (const ChildRecord& child : record_.children) {
      const auto manifest = manifests_.find(name_of(child));
      if (manifest == manifests_.end()) continue;
      protect(manifest->second, child);
      name_adopted(manifest->second, child, record_);
      if (child.standing == Standing::Published)
        pass_.output.write(manifest_path(record_, child), emit_yaml(manifest->second));
      else
        pass_.output.erase(manifest_path(record_, child));
    }
  }

 private:
  static bool was_made(const ChildRecord& child) {
    return child.standing == Standing::Published && !child.external_name.empty() &&
           traits_of(child.type).controller == Controller::Provider;
  }

  Lookup look(const ChildRecord& child) const { return pass_.input.observed.look(child.key(record_.id.namespace_)); }

  // One that a backup brought back has its name.
  bool is_lost(const ChildRecord& child) const {
    return pass_.input.settings.cluster_is_new ? !look(child).fact(Fact::ExternalName) : look(child).absent();
  }

  void disarm() {
    Decommission& state = record_.decommission;
    if (state.protection == Protection::Retain) return;
    state.stage = state.stage == Stage::Deleting ? Stage::Orphaning : Stage::None;
    state.source_commit = pass_.input.source_commit;
    state.evidence = "Disarmed: the cluster was lost, and the evidence of the reviews with it.";
    state.protection = Protection::Retain;
    state.needs_new_review = true;
    state.combined_reviews = false;
    ++state.epoch;
    for (ChildRecord& child : record_.children) {
      if (child.protection == Protection::Retain) continue;
      // Nobody saw its deletion through.
      if (child.standing == Standing::Withdrawn && !child.leaves.empty()) record_.left_behind.insert(child.leaves);
      if (child.standing != Standing::Published) continue;
      child.protection = Protection::Retain;
      child.epoch = state.epoch;
    }
  }

  // What only observes finds its object by the name that it was given.
  void adopt(ChildRecord& child) {
    const auto found = manifests_.find(name_of(child));
    const Json manifest = found == manifests_.end() ? Json() : found->second;
    if (value_at(manifest, "/spec/managementPolicies") != management_policies(Management::Observe) &&
        value_at(manifest, "/metadata/annotations", Json::object()).value(kExternalNameKey, "") != child.external_name)
      child.adopts = child.external_name;
  }

  void give_up(ChildRecord& token, std::chrono::seconds lifetime = {}) {
    token.standing = Standing::Withdrawn;
    const Time until = pass_.input.now + std::max<std::chrono::seconds>(lifetime, kLongestTokenLifetime);
    if (!token.leaves.empty()) record_.left_behind.insert({token.leaves.kind, token.name, true, until});
  }

  // Its secret was shown only once. The next generation takes the place of all, without a handover.
  void renew(const std::string& first) {
    TokenState state = record_.memory.token(first).value_or(TokenState{.name = first});
    std::optional<PublishedChild> model;
    std::vector<ChildRecord*> generations;
    for (ChildRecord& child : record_.children) {
      const auto [name, number] = generation_of(child.name);
      if (name != first || !traits_of(child.type).expiry || child.standing != Standing::Published) continue;
      if (look(child).fact(Fact::ExternalName)) return;
      generations.push_back(&child);
      state.newest = std::max(state.newest, number);
      if (number == state.newest) model = {child, manifests_.at(name_of(child))};
    }
    if (!model) return;
    for (ChildRecord* child : generations) give_up(*child, state.lifetime);
    const int number = state.newest + 1;
    auto [token, manifest] = successor_of(std::move(*model), number);
    const auto lifetime = TokenLifetime::of(
        floor<std::chrono::seconds>(parse_duration(token_lifetime_in(manifest)).value_or(kLongestTokenLifetime)));
    record_.memory.set_token({.kind = token.type.kind,
                              .name = first,
                              .oldest = number,
                              .serving = number,
                              .newest = number,
                              .lifetime = lifetime.lifetime,
                              .window = lifetime.window,
                              .overlap = state.overlap,
                              .may_start = state.may_start,
                              .last_leaked = state.last_leaked});
    push_from(text_at(manifest, "/spec/writeConnectionSecretToRef/name"));
    manifests_[name_of(token)] = std::move(manifest);
    record_.children.push_back(std::move(token));
  }

  void push_from(const std::string& secret) {
    record_.claims.insert(secret_claim(record_.id.namespace_, secret));
    for (auto& [name, manifest] : manifests_)
      if (generation_of(text_at(manifest, "/spec/selector/secret/name")).first == generation_of(secret).first)
        manifest["spec"]["selector"]["secret"]["name"] = secret;
  }

  const PassContext& pass_;
  const Record& published_;
  Record record_;
  std::map<std::string, Json> manifests_;  // by name_of
};

}  // namespace

std::optional<Decision> decide_recovery(const PassContext& pass, const Kind* kind, const Record& published) {
  if (!pass.input.settings.rebind || pass.input.observed.assumed() || published.damaged) return std::nullopt;
  Recovery recovery(pass, published);
  if (!recovery.is_called_for()) return std::nullopt;
  Decision decision{.kind = kind, .record = recovery.run(), .files_changed = true, .recovers = true};
  if (decision.record == published) return std::nullopt;
  recovery.write();
  for (const ChildRecord& child : decision.record.children)
    decision.notes.push_back(
        {.wanted = child.standing != Standing::Withdrawn, .rendered = child.standing == Standing::Published});
  return decision;
}

void name_adopted(Json& manifest, const ChildRecord& child, const Record& record) {
  if (!child.adopts.empty()) manifest["metadata"]["annotations"][kExternalNameKey] = child.adopts;
  for (const ChildRecord& made : record.children)
    if (made.generated && !made.adopts.empty() && text_at(manifest, "/spec/target/name") == made.name &&
        text_at(manifest, "/spec/target/manifest/kind") == made.type.kind)
      manifest["spec"]["target"]["template"]["metadata"]["annotations"][kExternalNameKey] = made.adopts;
}

}  // namespace stackvend
