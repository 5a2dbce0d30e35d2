#pragma once

#include <string>

#include "web/http.hpp"

namespace stackvend::web {

// Whether a delivery proves knowledge of the secret, in the way of any supported Git host.
bool is_authentic_delivery(const Request& delivery, const std::string& secret);

}  // namespace stackvend::web
