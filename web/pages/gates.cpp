#include <algorithm>

#include "web/pages/pages.hpp"

namespace stackvend::web::pages {
namespace {

bool is_withheld(const ChildStatus& child) { return child.state == ChildState::Withheld; }
bool is_ready(const ChildStatus& child) { return !is_withheld(child) && child.health == ChildHealth::Ready; }
bool lags(const ChildStatus& child) { return !is_withheld(child) && (!is_ready(child) || child.differs_at); }

struct GateGroup {
  std::string name;
  std::vector<ChildStatus> children;

  // The first child that it holds back.
  const ChildStatus* closed_to() const {
    const auto found = std::ranges::find_if(children, &ChildStatus::gated);
    return found == children.end() ? nullptr : &*found;
  }

  bool awaits(const ChildStatus& other) const {
    return std::ranges::any_of(children, [&](const ChildStatus& held) {
      return held.gated() && held.blocker && std::ranges::count(held.blocker->children, name_of(other)) > 0;
    });
  }
};

std::vector<GateGroup> gates_of(const std::vector<ChildStatus>& children) {
  std::vector<GateGroup> gates;
  for (const ChildStatus& child : children) {
    auto gate = std::ranges::find(gates, child.gate, &GateGroup::name);
    if (gate == gates.end()) gate = gates.insert(child.gate.empty() ? gates.begin() : gates.end(), {child.gate});
    gate->children.push_back(child);
  }
  return gates;
}

// While a gate is closed, the children that it names block the request. After that, every one that lags does.
bool blocks(const ChildStatus& child, const GateGroup* first_closed) {
  if (is_withheld(child)) return false;
  if (child.health == ChildHealth::Failing) return true;
  return first_closed ? first_closed->awaits(child) : lags(child) && child.health != ChildHealth::Unknown;
}

Json child_view(const ChildStatus& child, const GateGroup& gate, const GateGroup* first_closed) {
  const ChildStatus* first_held = gate.closed_to();
  const bool said_by_gate = first_held != nullptr && first_held->detail() == child.detail();
  const std::string_view health = is_ready(child) && lags(child) ? "Differs" : to_string(child.health);
  return {{"logical_name", child.logical_name},
          {"kind", child.key.kind},
          {"name", child.key.name},
          {"badge", badge_view(is_withheld(child) ? to_string(child.state) : health)},
          {"state", to_string(child.state)},
          {"blocking", blocks(child, first_closed)},
          {"detail", said_by_gate ? "" : child.detail()},
          {"differs_at", child.differs_at.value_or("")}};
}

std::string_view tone_of(const GateGroup& gate, const GateGroup* first_closed) {
  if (std::ranges::count(gate.children, ChildHealth::Failing, &ChildStatus::health) > 0) return "bad";
  if (gate.closed_to()) return &gate == first_closed ? "warn" : "idle";
  return std::ranges::any_of(gate.children, lags) ? "busy" : "good";
}

}  // namespace

Json gates_view(const std::vector<ChildStatus>& children) {
  const std::vector<GateGroup> gates = gates_of(children);
  const auto found = std::ranges::find_if(gates, &GateGroup::closed_to);
  const GateGroup* first_closed = found == gates.end() ? nullptr : &*found;
  return view_each(gates, [&](const GateGroup& gate) {
    const ChildStatus* held = gate.closed_to();
    return Json{{"name", gate.name},
                {"tone", tone_of(gate, first_closed)},
                {"closed", held != nullptr},
                {"blocking", &gate == first_closed},
                {"awaits", held ? held->detail() : ""},
                {"ready", std::ranges::count_if(gate.children, is_ready)},
                {"children", view_each(gate.children, [&](const ChildStatus& child) {
                   return child_view(child, gate, first_closed);
                 })}};
  });
}

}  // namespace stackvend::web::pages
