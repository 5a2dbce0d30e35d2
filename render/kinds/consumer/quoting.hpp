#pragma once

#include <string>
#include <string_view>

namespace stackvend::consumer {

// In double quotes, with whatever is not printable escaped. A label selector and YAML both read it back unchanged.
std::string double_quoted(std::string_view text);

}  // namespace stackvend::consumer
