#include "render/kit/rendering.hpp"

#include <algorithm>
#include <format>

#include "render/base/text.hpp"
#include "render/model/fingerprint.hpp"

namespace stackvend {

Gate Gate::following(std::string name, bool open, std::string blocker) {
  return {std::move(name), open ? std::nullopt : std::optional(std::move(blocker))};
}

Gate Gate::holding(std::string name, bool open, std::string blocker) {
  return following(std::move(name), open, std::move(blocker)).as_holding();
}

Gate operator&&(const Gate& first, const Gate& second) {
  const auto holds = [](const Gate& gate) { return !gate.open() && gate.closed == Gate::Closed::Holds; };
  return {second.name, first.open() ? second.blocker : first.blocker,
          holds(first) || holds(second) ? Gate::Closed::Holds : Gate::Closed::KeepsFollowing};
}

void Rendering::want(const Child& child, const Gate& gate, const std::function<Json()>& spec) {
  if (!child.secret.empty()) claim(secret_claim(surroundings_.id.namespace_, child.secret));
  if (!child.store_path.empty() && !child.shares_store_path) claim(store_claim(child.store_path));
  result_.wanted.push_back({child, gate});
  if (purpose_ == Purpose::Claims) return;
  const auto admitted = [&] {
    const Lookup seen = look(child);
    return published(child) || (seen.present() && !seen.object->terminating);
  };
  if (gate.open() || (gate.closed == Gate::Closed::KeepsFollowing && admitted()))
    result_.wanted.back().spec.emplace(spec());
}

Lookup Rendering::look(const Child& child) const {
  if (purpose_ == Purpose::Claims) return {};
  return surroundings_.observed.look({child.type->group, child.type->kind, surroundings_.id.namespace_, child.name});
}

Lookup Rendering::look_at(const ResourceType& type, const std::string& name) {
  result_.also_observed.insert(type);
  return look({.type = &type, .name = name});
}

const Gate& Rendering::require_open_stack() {
  const Gate& gate = surroundings_.stack.gate;
  if (!gate.open()) not_ready({false, "GateClosed", "Waiting for " + *gate.blocker + "."});
  return gate;
}

void Rendering::note_use(const std::string& what, std::int64_t used, double limit) {
  std::string figures = std::format("{} of {:.15g}", used, limit);
  details()["use"][what] = figures;
  remember(std::string(kUseOf) + what, std::move(figures));
}

bool Rendering::published(const Child& child) const {
  const ChildRecord* before = surroundings_.record ? surroundings_.record->child(*child.type, child.name) : nullptr;
  return before && before->standing == Standing::Published;
}

bool Rendering::current(const Child& child) const {
  const auto wanted = std::ranges::find_if(
      result_.wanted, [&](const Wanted& w) { return w.child.type == child.type && w.child.name == child.name; });
  const Lookup seen = look(child);
  if (wanted == result_.wanted.end() || !wanted->spec || !seen.ready() || !seen.synced()) return false;
  if (surroundings_.observed.assumed()) return true;
  const ObservedObject& live = *seen.object;
  return !live.terminating && live.generation >= 1 && live.synced.observed_generation == live.generation &&
         (live.async.status == Truth::Missing || live.async.status == Truth::True) &&
         !first_difference(*wanted->spec, live);
}

Gate Rendering::when_ready(std::string name, std::initializer_list<const Child*> children) const {
  std::vector<std::string> unready;
  for (const Child* child : children)
    if (!look(*child).ready()) unready.push_back(name_of(*child));
  return Gate::following(std::move(name), unready.empty(), join(unready, " and ") + " to be Ready");
}

std::optional<std::string> Rendering::recall(const std::string& key) const {
  return surroundings_.record ? surroundings_.record->recall(key) : std::nullopt;
}

std::optional<std::string> Rendering::known(const std::string& key, std::optional<std::string> observed,
                                            std::optional<std::string> recovered) {
  // The ledger comes before a recovered value, which is our own older rendering and may lag behind it.
  if (!observed) observed = recall(key);
  if (!observed) observed = std::move(recovered);
  if (observed) remember(key, *observed);
  return observed;
}

}  // namespace stackvend
