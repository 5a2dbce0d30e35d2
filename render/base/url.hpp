#pragma once

#include <string_view>

namespace stackvend {

// Whether it parses as scheme://host[:port]..., with a host name and no user information, space or control character.
bool is_plain_url(std::string_view url);

}  // namespace stackvend
