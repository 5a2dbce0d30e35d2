#pragma once

#include <string>
#include <vector>

#include "render/base/json.hpp"

namespace stackvend {

using TableRow = std::vector<std::string>;

// A value of a JSON item as one cell.
std::string cell_of(const Json& value);

// Aligned columns. Control characters become spaces, so that no cell can drive the terminal.
std::string format_table(const std::vector<TableRow>& rows);

// RFC 4180, in UTF-8. A cell that a spreadsheet would run as a formula or read as a number gets an apostrophe before
// it.
std::string format_csv(const std::vector<TableRow>& rows);

}  // namespace stackvend
