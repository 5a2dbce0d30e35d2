#include "render/kinds/project_content/sides.hpp"

#include <algorithm>
#include <array>

namespace stackvend::consumer {
namespace {

constexpr std::array<const char*, 4> kStateNames = {"Waiting", "Provisioning", "Refused", "Ready"};

const char* key_of(Side side) { return side == Side::Project ? "projectStack" : "centralStack"; }
const char* state_name(SideState state) { return kStateNames.at(static_cast<std::size_t>(state)); }

}  // namespace

std::optional<Sides> Sides::recall(const Record* record) {
  if (!record) return std::nullopt;
  Sides sides;
  for (const Side side : {Side::Project, Side::Central}) {
    const auto* name = std::ranges::find(kStateNames, record->recall(key_of(side)).value_or(""));
    if (name != kStateNames.end()) sides[side] = static_cast<SideState>(name - kStateNames.begin());
  }
  return sides;
}

void Sides::remember(Rendering& out) const {
  out.remember(key_of(Side::Project), state_name(project));
  out.remember(key_of(Side::Central), state_name(central));
}

void Sides::show(Json& details, bool ready, std::optional<Side> refused) const {
  Json& shown = details["projectContent"];
  shown = {
      {key_of(Side::Project), state_name(project)}, {key_of(Side::Central), state_name(central)}, {"ready", ready}};
  if (refused) shown["refusedSide"] = key_of(*refused);
}

void show_held(const Record* record, Side cause, Json& details) {
  Sides fresh;
  fresh[cause] = SideState::Refused;
  Sides::recall(record).value_or(fresh).show(details, false, cause);
}

}  // namespace stackvend::consumer
