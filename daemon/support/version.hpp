#pragma once

#include <string_view>

namespace stackvend {

std::string_view version();

// Compares MAJOR.MINOR.PATCH by number. A version that cannot be read counts as newer, since we did not write it.
bool is_newer_than_ours(std::string_view other);

}  // namespace stackvend
