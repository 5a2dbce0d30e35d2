#pragma once

#include <optional>
#include <string>

#include "render/base/json.hpp"
#include "render/observe/observation.hpp"

namespace stackvend {

// An observed `spec` is kept only as its fingerprint: a sorted list with one hash for each scalar (path and value)
// and two for each non-empty list (path, length). That is enough to tell whether it contains what we render, at a
// few bytes a field and without holding anything that the provider wrote. `forProvider.secure` is never hashed.
//
// Returns the path of the first field of `rendered_spec` that the live object lacks or holds with another value,
// such as "spec.forProvider.name". The live object may have extra keys at any depth; lists match in length and
// order; numbers match by value; an absent list or map equals an empty one.
std::optional<std::string> first_difference(const Json& rendered_spec, const ObservedObject& live);

}  // namespace stackvend
