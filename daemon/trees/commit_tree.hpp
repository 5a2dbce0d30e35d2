#pragma once

#include "gitsync/repository.hpp"
#include "render/base/tree.hpp"

namespace stackvend {

// A Git tree, or an empty one. Entry IDs are object IDs, so it can be used with a Cache.
class CommitTree : public Tree {
 public:
  // The repository must outlive it.
  CommitTree(const git::Repository& repository, const std::optional<git::Id>& tree);

  Entry root() const override;
  std::vector<Entry> list(const Entry& directory) const override;
  std::optional<Entry> child(const Entry& directory, std::string_view name) const override;
  std::size_t size(const Entry& file) const override;
  std::string read(const Entry& file) const override;
  bool holds(const Entry& file, std::string_view content) const override;

 private:
  const git::Repository& repository_;
  git::Id tree_;
};

}  // namespace stackvend
