#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/json.hpp"
#include "render/observe/observation.hpp"

namespace stackvend {

struct ParsedObject {
  ObjectKey key;
  ObservedObject object;
};

// Cuts one Kubernetes object down to the fields that stackvend uses. Empty if it has no apiVersion, kind or name.
std::optional<ParsedObject> cut_down(const Json& object);

}  // namespace stackvend
