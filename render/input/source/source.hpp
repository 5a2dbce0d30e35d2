#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "render/input/source/files.hpp"

namespace stackvend {

// The live part of the requests repository.
struct Source {
  std::vector<std::shared_ptr<const Folder>> folders;  // one for each directory under enabled/
  Diagnostics errors;                                  // enabled/ is missing, or holds what is no directory
};

using FolderCache = std::map<std::string, std::shared_ptr<const Folder>>;

// Takes unchanged folders from `cache`, and leaves this tree's folders in it.
Source read_source(const Tree& tree, FolderCache& cache);

// The parts of read_source, for those who keep track of folders themselves.
std::optional<Entry> find_enabled(const Tree& tree, Diagnostics& errors);
std::optional<Diagnostic> misplaced_in_enabled(const Entry& entry);
// One that comes back over its allowance needs a share: see heavy_folders.hpp.
std::shared_ptr<const Folder> read_folder(const Tree& tree, const std::string& path, const Entry& directory,
                                          std::optional<std::size_t> share = std::nullopt,
                                          ParsedFiles* parsed = nullptr);

// Checks Folder::outside against a tree. Thousands of folders can share one base, so each path is looked up once.
class OutsideFiles {
 public:
  explicit OutsideFiles(const Tree& tree) : tree_(tree) {}
  bool unchanged(const std::vector<std::pair<std::string, std::string>>& read);

 private:
  const Tree& tree_;
  std::map<std::string, std::string> ids_;
};

// Every document under platform/.
Folder read_platform(const Tree& tree);

}  // namespace stackvend
