#pragma once

#include "render/kinds/kind.hpp"

namespace stackvend {

// Whether the provider and External Secrets have taken up the armed form of every lifecycle child. Judged on live
// objects alone, because Ready may be left over from before the arming.
Evidence armed_evidence(const Record& record, const Observation& observed);

}  // namespace stackvend
