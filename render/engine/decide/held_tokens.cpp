#include "render/engine/decide/decision.hpp"

#include "render/engine/decide/token_turns.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/kit/handover.hpp"
#include "render/ledger/ledger.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

const Json::json_pointer kWrittenSecret("/spec/writeConnectionSecretToRef/name");
const Json::json_pointer kPushedSecret("/spec/selector/secret/name");

class HeldToken {
 public:
  HeldToken(const PassContext& pass, Decision& held) : pass_(pass), held_(held), record_(held.record) {}

  void advance(const TokenState& state, const TokenRotation& rotation, Rendering& out) {
    const std::optional<PublishedChild> newest =
        find(state.kind, "/metadata/name"_json_pointer, of_generation(state.name, state.newest));
    if (!newest) return;
    const std::size_t suffix = newest->record.name.size() - state.name.size();
    const auto of_first = [&](const std::string& name) { return name.substr(0, name.size() - suffix); };
    const Child first{.logical_name = of_first(newest->record.logical_name),
                      .type = &newest->record.type,
                      .name = state.name,
                      .secret = of_first(newest->manifest.at(kWrittenSecret))};
    std::optional<PublishedChild> push =
        find(types::kPushSecret.kind, kPushedSecret, of_generation(first.secret, state.serving));
    if (!push) return;

    Handover handover(first, {state.lifetime, state.window, rotation.overlap()}, out);
    const std::optional<Child> reader = state.handing_over() ? reader_of(*push) : std::nullopt;
    for (const Child& token :
         handover.advance({}, {.type = &types::kPushSecret, .name = push->record.name}, reader ? &*reader : nullptr)) {
      if (!record_.child(*token.type, token.name)) add_successor(*newest, token, handover.deletes_on_destroy(token));
      held_.notes[record_.child(*token.type, token.name) - record_.children.data()].may_be_unsynced =
          token.may_be_unsynced;
    }
    push->manifest[kPushedSecret] = handover.serving().secret;
    if (handover.serving().name != of_generation(state.name, state.serving)) write(*push);
  }

 private:
  std::optional<PublishedChild> find(const std::string& kind, const Json::json_pointer& field,
                                     const std::string& value) const {
    for (const ChildRecord& child : record_.children) {
      if (child.type.kind != kind || child.standing != Standing::Published) continue;
      if (written_.contains(child.name + kind)) continue;
      if (Json manifest = pass_.output.manifest(manifest_path(record_, child)); manifest.value(field, "") == value)
        return PublishedChild{child, std::move(manifest)};
    }
    return std::nullopt;
  }

  // Our ExternalSecret on the path that `push` writes.
  std::optional<Child> reader_of(const PublishedChild& push) const {
    const std::string key = text_at(push.manifest, "/spec/data/0/match/remoteRef/remoteKey");
    for (const ChildRecord& child : record_.children)
      if (child.type.kind == types::kExternalSecret.kind && child.standing == Standing::Published)
        for (const Json& each : value_at(pass_.output.manifest(manifest_path(record_, child)), "/spec/data"))
          if (text_at(each, "/remoteRef/key") == key) return Child{.type = &types::kExternalSecret, .name = child.name};
    return std::nullopt;
  }

  void add_successor(const PublishedChild& newest, const Child& token, bool deletes_on_destroy) {
    PublishedChild next = successor_of(newest, generation_of(token.name).second);
    next.manifest["spec"]["forProvider"]["deleteOnDestroy"] = deletes_on_destroy;
    write(next);
    record_.claims.insert(secret_claim(record_.id.namespace_, token.secret));
    record_.children.push_back(std::move(next.record));
    held_.notes.push_back({.wanted = true});
  }

  void write(const PublishedChild& child) {
    written_.insert(child.record.name + child.record.type.kind);
    held_.files_changed |= pass_.output.write(manifest_path(record_, child.record), emit_yaml(child.manifest));
  }

  const PassContext& pass_;
  Decision& held_;
  Record& record_;
  std::set<std::string> written_;  // in this pass, so not yet to be read from the branch
};

}  // namespace

PublishedChild successor_of(PublishedChild token, int generation) {
  const auto renamed = [&](const std::string& name) { return of_generation(generation_of(name).first, generation); };
  auto& [child, manifest] = token;
  child.name = renamed(child.name);
  child.logical_name = renamed(child.logical_name);
  child.external_name.clear();
  if (!child.leaves.empty()) child.leaves.name = child.name;
  manifest["metadata"]["name"] = child.name;
  manifest["metadata"]["annotations"]["stackvend/child"] = child.logical_name;
  manifest[kWrittenSecret] = renamed(manifest.at(kWrittenSecret));
  return token;
}

void continue_handovers(const PassContext& pass, TokenTerms terms, Decision& held) {
  const std::map<std::string, TokenState> states = held.record.memory.tokens();
  if (states.empty()) return;
  const Surroundings surroundings{.id = held.record.id,
                                  .record = &held.record,
                                  .observed = pass.input.observed,
                                  .now = pass.input.now,
                                  .tokens = std::move(terms)};
  const Document none;
  Findings unused(none);
  Rendering out(surroundings, unused, Rendering::Purpose::Manifests);
  HeldToken tokens(pass, held);
  for (const auto& [name, state] : states) tokens.advance(state, rotation_under(pass.policy), out);

  Rendering::Result rendered = out.take();
  for (auto& [key, value] : rendered.memory.entries) held.record.memory.entries[key] = std::move(value);
  held.details = std::move(rendered.details);
  held.wake_at = rendered.wake_at;
}

}  // namespace stackvend
