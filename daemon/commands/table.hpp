#pragma once

#include <string>
#include <vector>

namespace stackvend {

using TableRow = std::vector<std::string>;

// Aligned columns. Control characters become spaces, so that no cell can drive the terminal.
std::string format_table(const std::vector<TableRow>& rows);

}  // namespace stackvend
