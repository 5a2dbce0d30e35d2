#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "daemon/support/settings.hpp"

namespace stackvend {

// HOST or HOST:PORT in lower case, without the port of HTTPS. Empty if `text` has another form.
std::optional<std::string> host_name(std::string_view text);
// The same of an HTTPS URL. Empty unless the URL is plain, and has no user.
std::optional<std::string> host_of(std::string_view url);

}  // namespace stackvend
