#pragma once

#include "render/engine/decide/decision.hpp"

namespace stackvend {

// Keeps the tokens of a request that cannot be rendered from expiring. A successor is a copy of the published token,
// so nothing that was refused gets through, and no predecessor is withdrawn.
void continue_handovers(const PassContext& pass, const std::set<std::string>& turns, Decision& held);

}  // namespace stackvend
