#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "gitsync/repository.hpp"
#include "render/base/tree.hpp"
#include "web/options.hpp"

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
  bool has_content(const Entry& file, std::string_view content) const override;

 private:
  const git::Repository& repository_;
  git::Id tree_;
};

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

  // A file that Git has there, and a sparse checkout lacks.
  std::optional<std::string> left_out_under(const std::string& folder) const;

 private:
  std::filesystem::path directory_;
  git::Checkout checkout_;
};

// The top of the Git work tree that this absolute path is in.
std::optional<std::filesystem::path> work_tree_top(std::filesystem::path directory);

// Those of the paths that the commit holds. It opens the clone for itself, so any thread may call it during a pass.
// Empty if the clone cannot be read just now.
std::vector<web::ManifestFile> read_published(const std::filesystem::path& clone, const std::string& commit,
                                              const std::vector<std::string>& paths);

}  // namespace stackvend
