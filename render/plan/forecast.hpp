#pragma once

#include <map>

#include "render/plan/plan.hpp"

namespace stackvend {

// Wanted, but not rendered by this pass: withheld, or published and held as it was.
bool is_gated(const ChildStatus& child);

// How each gated child of `result` differs between the two sources once every gate is open.
using Forecast = std::map<ObjectKey, std::vector<Difference>>;
Forecast forecast_gated(const PassInput& input, const PassResult& result, const Tree& published_source,
                        bool same_policy);

}  // namespace stackvend
