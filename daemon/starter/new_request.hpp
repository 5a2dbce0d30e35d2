#pragma once

#include <string>
#include <vector>

#include "daemon/starter/file_set.hpp"

namespace stackvend {

struct NewNames {
  std::string name;
  std::string stack;  // for requests that refer to a stack outside the entry
};

struct NewRequest {
  FileSet files;                    // from the root of the repository
  std::vector<std::string> advice;  // what is left to edit, a line each
};

// A catalog entry as enabled/NAME, with its requests renamed and every other byte kept. It goes by field names, not by
// kinds. Throws UsageError if the names do not suit the entry, or the entry cannot be copied.
NewRequest instantiate(const std::string& entry_name, const FileSet& entry, const NewNames& names);

}  // namespace stackvend
