#pragma once

#include <filesystem>

#include "render/base/tree.hpp"

namespace stackvend {

// A directory as Git would commit it: symlinks are never followed and `.git` is left out. Entry IDs are paths, so it
// must not be used with a Cache.
class WorkingTree : public Tree {
 public:
  // Throws UsageError if it is not a directory.
  explicit WorkingTree(std::filesystem::path directory);

  Entry root() const override;
  std::vector<Entry> list(const Entry& directory) const override;
  std::optional<Entry> child(const Entry& directory, std::string_view name) const override;
  std::size_t size(const Entry& file) const override;
  std::string read(const Entry& file) const override;

 private:
  std::filesystem::path directory_;
};

}  // namespace stackvend
