#pragma once

#include <optional>
#include <string>

#include "render/base/json.hpp"

namespace stackvend {

// The value of an unquoted scalar, as Kustomize reads it: `on` and `no` are strings, `012` is octal, `1.0` is 1,
// and a bare date is its midnight in UTC. Empty for infinity and NaN, which JSON cannot hold.
std::optional<Json> resolve_plain_scalar(const std::string& text);

}  // namespace stackvend
