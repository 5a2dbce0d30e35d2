#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stackvend {

// The file as valid UTF-8 with LF line ends, no byte order marks and no control characters. Throws PlacedFault.
std::string decode_text(std::string_view bytes);

// The code point that two UTF-16 units stand for, if they are a pair.
std::optional<char32_t> join_surrogates(char32_t high, char32_t low);

}  // namespace stackvend
