#pragma once

#include <string>
#include <vector>

#include "daemon/commands/table.hpp"

namespace stackvend {

// RFC 4180, in UTF-8. A cell that a spreadsheet would run as a formula or read as a number gets an apostrophe before
// it.
std::string format_csv(const std::vector<TableRow>& rows);

}  // namespace stackvend
