#pragma once

#include <chrono>
#include <random>
#include "render/base/time.hpp"

namespace stackvend {

inline Time wall_clock() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

// Between half of `pause` and all of it, so that replicas which failed together do not come back together.
inline std::chrono::steady_clock::duration with_jitter(std::chrono::steady_clock::duration pause) {
  std::random_device random;
  return std::chrono::steady_clock::duration(std::uniform_int_distribution(pause.count() / 2, pause.count())(random));
}

}  // namespace stackvend
