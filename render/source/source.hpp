#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "render/source/files.hpp"

namespace stackvend {

// The live part of the requests repository.
struct Source {
  std::vector<std::shared_ptr<const Folder>> folders;  // one for each directory under enabled/
  Diagnostics errors;                                  // enabled/ is missing, or holds what is no directory
};

using FolderCache = std::map<std::string, std::shared_ptr<const Folder>>;

// Takes unchanged folders from `cache`, and leaves this tree's folders in it.
Source read_source(const Tree& tree, FolderCache& cache);

// Every document under platform/.
Folder read_platform(const Tree& tree);

}  // namespace stackvend
