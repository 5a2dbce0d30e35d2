#pragma once

#include <string>
#include <vector>

#include "render/kit/tokens.hpp"

namespace stackvend {

// What the passes to come will do to one request's tokens, a line each. They start a handover only on a view of the
// cluster, which a plan may lack.
struct Rotations {
  std::vector<std::string> minted;
  std::vector<std::string> revoked;
};

Rotations forecast_rotations(const Record& before, const Record& after, const TokenRotation& rotation,
                             bool policy_may_differ);

}  // namespace stackvend
