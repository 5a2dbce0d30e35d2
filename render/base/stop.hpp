#pragma once

#include <stdexcept>
#include <stop_token>

namespace stackvend {

inline void leave_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw std::runtime_error("stopped before the work was done");
}

}  // namespace stackvend
