#pragma once

#include <map>

#include "render/ledger/ledger.hpp"
#include "render/plan/plan.hpp"
#include "render/provider/edits.hpp"

namespace stackvend {

// Requests that were decided together.
struct PlannedGroup {
  Changes files;
  std::vector<RequestStatus> requests;
  Ledger before;
};

// How each gated child of these groups differs between the two sources once every gate is open.
struct GatedChange {
  std::vector<Difference> differences;
  std::optional<FixedEdit> fixed_edit;
};
using Forecast = std::map<ObjectKey, GatedChange>;
Forecast forecast_gated(const PassInput& input, const std::vector<PlannedGroup>& groups, const Tree& published_source);

}  // namespace stackvend
