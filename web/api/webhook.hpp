#pragma once

#include <chrono>
#include <string>

#include "web/http/http.hpp"

namespace stackvend::web {

enum class Delivery {
  Authentic,
  Stale,  // signed with the secret, at a time that is not now
  Unproven,
};

// Whether a delivery proves knowledge of the secret, in the way of any supported Git host.
Delivery judge_delivery(const Request& delivery, const std::string& secret, std::chrono::sys_seconds now);

}  // namespace stackvend::web
