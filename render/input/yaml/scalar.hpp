#pragma once

#include <optional>
#include <string>

#include "render/base/json.hpp"

namespace stackvend {

// The value of an unquoted scalar, as Kustomize reads it: `on` and `no` are strings, `012` is octal, `1.0` is 1,
// and a bare date is its midnight in UTC. Empty for infinity and NaN, which JSON cannot hold.
std::optional<Json> resolve_plain_scalar(const std::string& text);

// The same for any scalar, by its tag: "?" if it is unquoted and has none, "!" if it is quoted or a block. A tag that
// YAML does not define leaves it text. Empty if it is not what its tag says, and for !!binary.
std::optional<Json> resolve_scalar(const std::string& text, const std::string& tag);

}  // namespace stackvend
