#pragma once

#include "render/engine/decide/token_turns.hpp"
#include "render/plan/forecast.hpp"

namespace stackvend {

// What holds for the whole plan.
struct PlanTerms {
  const Tree* output = nullptr;
  TokenRotation rotation;
  bool policy_may_differ = false;
  std::optional<Forecast> forecast;  // needs the published source
};

// Each for one request, by what differs between its record before the pass and after it.
std::vector<PlannedChange> effects_of(const PlannedGroup& group, const PlanTerms& terms);

}  // namespace stackvend
