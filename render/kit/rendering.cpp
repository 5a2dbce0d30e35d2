#include "render/kit/rendering.hpp"

#include <algorithm>
#include <format>

#include "render/base/text.hpp"
#include "render/model/fingerprint.hpp"
#include "render/provider/edits.hpp"

namespace stackvend {

void Rendering::want(const Child& child, const Gate& own_gate, const std::function<Json()>& spec) {
  std::optional<Gate> held;
  if (const auto& hold = surroundings_.hold.blocker) held = own_gate && Gate::holding(own_gate.name, false, *hold);
  const Gate& gate = held ? *held : own_gate;
  if (!child.secret.empty()) claim(secret_claim(surroundings_.id.namespace_, child.secret));
  if (!child.store_path.empty() && !child.shares_store_path) claim(store_claim(child.store_path));
  result_.wanted.push_back({child, gate});
  if (purpose_ == Purpose::Claims) return;
  const auto admitted = [&] {
    const Lookup seen = look(child);
    return published(child) || (seen.present() && !seen.object->terminating);
  };
  if (!gate.open() && (gate.closed == Gate::Closed::Holds || !admitted())) return;
  const Json& made = result_.wanted.back().spec.emplace(spec());
  if (const auto list = unemptied_list(*child.type, made, look(child)))
    not_ready({true, "EmptyListIgnored",
               name_of(child) + " still has " + *list +
                   ": the provider ignores an empty list. Remove the last of them in Grafana by hand."});
}

std::optional<Blocker> Rendering::retire(const std::vector<std::vector<Child>>& steps, const Gate& gate) {
  std::optional<Blocker> before = gate.blocker;
  bool all_gone = true;
  for (const std::vector<Child>& step : steps) {
    for (const Child& child : step)
      if (before && published(child)) want(child, Gate::holding("retiring", false, *before), {});
    for (const Child& child : step) {
      if (gone(child)) continue;
      all_gone = false;
      if (!before) before = Blocker::on("", child, " to leave the cluster");
    }
  }
  return all_gone ? std::nullopt : before;
}

bool Rendering::gone(const Child& child) const {
  const ChildRecord* before = surroundings_.record ? surroundings_.record->child(*child.type, child.name) : nullptr;
  return !before || before->standing == Standing::Withheld ||
         (before->standing == Standing::Withdrawn && look(child).absent());
}

Lookup Rendering::look(const Child& child) const {
  if (purpose_ == Purpose::Claims) return {};
  return surroundings_.observed.look(child.key(surroundings_.id.namespace_));
}

Lookup Rendering::look_at(const ResourceType& type, const std::string& name) {
  result_.also_observed.insert(type);
  return look({.type = &type, .name = name});
}

Gate Rendering::require_references() {
  Gate gate;
  for (const Referred& each : surroundings_.references) gate = gate && each.gate;
  require_open(gate);
  return gate;
}

Gate Rendering::require(std::string_view kind) {
  require_open(referred(kind).gate);
  return referred(kind).gate;
}

void Rendering::explain_failure(const Child& child, const std::string& advice) {
  if (const Lookup seen = look(child); seen.present() && seen.object->synced.status == Truth::False)
    not_ready({true, "ChildFailing", name_of(child) + " reports Synced=False. " + advice});
}

const Referred& Rendering::referred(std::string_view kind) const {
  for (const Referred& each : surroundings_.references)
    if (each.id.kind == kind) return each;
  throw std::logic_error(to_string(surroundings_.id) + " refers to no " + std::string(kind));
}

void Rendering::require_open(const Gate& gate) {
  if (!gate.open()) not_ready({false, "GateClosed", "Waiting for " + gate.blocker->text + "."});
}

void Rendering::note_use(const std::string& what, std::int64_t used, double limit) {
  std::string figures = std::format("{} of {:.15g}", used, limit);
  show("use")[what] = figures;
  memory().set_use(what, std::move(figures));
}

bool Rendering::published(const Child& child) const {
  const ChildRecord* before = surroundings_.record ? surroundings_.record->child(*child.type, child.name) : nullptr;
  return before && before->standing == Standing::Published;
}

bool Rendering::wants(const ChildRecord& child) const {
  return std::ranges::any_of(result_.wanted,
                             [&](const Wanted& each) { return child.is(*each.child.type, each.child.name); });
}

bool Rendering::current(const Child& child) const {
  const auto wanted = std::ranges::find_if(
      result_.wanted, [&](const Wanted& w) { return w.child.type == child.type && w.child.name == child.name; });
  return wanted != result_.wanted.end() && wanted->spec && current(child, *wanted->spec);
}

bool Rendering::current(const Child& child, const Json& spec) const {
  const Lookup seen = look(child);
  if (!seen.ready() || !seen.synced()) return false;
  if (surroundings_.observed.assumed()) return true;
  const ObservedObject& live = *seen.object;
  return !live.terminating && live.generation >= 1 && live.synced.observed_generation == live.generation &&
         (live.async.status == Truth::Missing || live.async.status == Truth::True) && !first_difference(spec, live);
}

Gate Rendering::when_ready(std::string name, const std::vector<const Child*>& children) const {
  std::vector<std::string> unready;
  for (const Child* child : children)
    if (!look(*child).ready()) unready.push_back(name_of(*child));
  return Gate::following(std::move(name), unready.empty(), {join(unready, " and ") + " to be Ready", unready});
}

const Memory& Rendering::remembered() const {
  static const Memory none;
  return surroundings_.record ? surroundings_.record->memory : none;
}

std::map<std::string, std::string> Rendering::keep_all(const std::string& prefix) {
  std::map<std::string, std::string> kept = remembered().under(prefix);
  for (const auto& [rest, value] : kept) memory().entries.emplace(prefix + rest, value);
  return kept;
}

Child Rendering::following_id(Child child, std::optional<std::string> recovered) {
  child.external_name = known("id of " + child.logical_name, look(child).fact(Fact::Id), std::move(recovered));
  return child;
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
