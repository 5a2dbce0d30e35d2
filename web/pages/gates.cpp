#include <algorithm>

#include "web/pages/pages.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::string_view kWaitingFor = "waiting for ";

struct Child {
  std::string logical_name, kind, name, gate, state, health, detail, differs_at;

  bool withheld() const { return state == "Withheld"; }
  bool behind_closed_gate() const { return withheld() || (state == "Held" && detail.starts_with(kWaitingFor)); }
  bool ready() const { return !withheld() && health == "Ready"; }
  bool lags() const { return !withheld() && (!ready() || !differs_at.empty()); }
};

struct Gate {
  std::string name;
  std::vector<Child> children;

  // The first child that it holds back.
  const Child* closed_to() const {
    const auto found = std::ranges::find_if(children, &Child::behind_closed_gate);
    return found == children.end() ? nullptr : &*found;
  }
};

std::vector<Gate> gates_of(const Json& children) {
  std::vector<Gate> gates;
  for (const Json& json : children) {
    Child child{text_at(json, "logicalName"), text_at(json, "kind"),     text_at(json, "name"),
                text_at(json, "gate"),        text_at(json, "state"),    text_at(json, "health"),
                text_at(json, "detail"),      text_at(json, "differsAt")};
    auto gate = std::ranges::find(gates, child.gate, &Gate::name);
    if (gate == gates.end()) gate = gates.insert(child.gate.empty() ? gates.begin() : gates.end(), Gate{child.gate});
    gate->children.push_back(std::move(child));
  }
  return gates;
}

bool is_awaited(const Child& child, const Gate& closed) {
  const std::string words = " " + child.kind + " " + child.name + " ";
  return std::ranges::any_of(closed.children, [&](const Child& held) {
    return held.behind_closed_gate() && (held.detail + " ").find(words) != std::string::npos;
  });
}

// While a gate is closed, the children that it names block the request. After that, every one that lags does.
bool blocks(const Child& child, const Gate* first_closed) {
  if (child.withheld()) return false;
  if (child.health == "Failing") return true;
  return first_closed ? is_awaited(child, *first_closed) : child.lags() && child.health != "Unknown";
}

Json child_view(const Child& child, const Gate& gate, const Gate* first_closed) {
  const Child* first_held = gate.closed_to();
  const bool said_by_gate = first_held != nullptr && first_held->detail == child.detail;
  const std::string health = child.ready() && child.lags() ? "Differs" : child.health;
  return {{"logical_name", child.logical_name},
          {"kind", child.kind},
          {"name", child.name},
          {"badge", badge_view(child.withheld() ? child.state : health)},
          {"state", child.state},
          {"blocking", blocks(child, first_closed)},
          {"detail", said_by_gate ? "" : child.detail},
          {"differs_at", child.differs_at}};
}

std::string_view tone_of(const Gate& gate, const Gate* first_closed) {
  if (std::ranges::count(gate.children, "Failing", &Child::health) > 0) return "bad";
  if (gate.closed_to()) return &gate == first_closed ? "warn" : "idle";
  return std::ranges::any_of(gate.children, &Child::lags) ? "busy" : "good";
}

}  // namespace

Json gates_view(const Json& children) {
  const std::vector<Gate> gates = gates_of(children);
  const auto found = std::ranges::find_if(gates, [](const Gate& gate) { return gate.closed_to() != nullptr; });
  const Gate* first_closed = found == gates.end() ? nullptr : &*found;
  return view_each(gates, [&](const Gate& gate) {
    const Child* held = gate.closed_to();
    return Json{{"name", gate.name},
                {"tone", tone_of(gate, first_closed)},
                {"closed", held != nullptr},
                {"blocking", &gate == first_closed},
                {"awaits", held ? held->detail : ""},
                {"ready", std::ranges::count_if(gate.children, &Child::ready)},
                {"children",
                 view_each(gate.children, [&](const Child& child) { return child_view(child, gate, first_closed); })}};
  });
}

}  // namespace stackvend::web::pages
