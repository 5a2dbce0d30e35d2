#pragma once

#include "render/base/time.hpp"

namespace stackvend {

inline Time wall_clock() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

}  // namespace stackvend
