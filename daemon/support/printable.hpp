#pragma once

#include <string>
#include <string_view>

namespace stackvend {

// Valid UTF-8 on one line: what could steer a terminal or reorder text becomes U+FFFD, character for character.
std::string printable(std::string_view text);

// At most `most` characters from character `first` on, with an ellipsis where text was left out.
std::string excerpt(std::string_view text, std::size_t first, std::size_t most);

// "1 error", "2 errors"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace stackvend
