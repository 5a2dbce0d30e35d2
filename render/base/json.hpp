#pragma once

#include <nlohmann/json.hpp>

namespace stackvend {

// Keys are sorted, so equal values give equal bytes.
using Json = nlohmann::json;

}  // namespace stackvend
