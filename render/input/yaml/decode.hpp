#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stackvend {

// The file as valid UTF-8 with LF line ends, no byte order marks and no control characters. Throws PlacedFault.
std::string decode_text(std::string_view bytes);

}  // namespace stackvend
