#pragma once

#include <list>

#include "gitsync/library.hpp"
#include "gitsync/repository.hpp"

namespace stackvend::git {

struct Repository::State {
  RepositoryPtr handle;
  std::filesystem::path directory;
  bool writable = false;
  int jobs_since_opening = 0;
  RepositoryPtr for_transfers;  // kept for its cache of trees; a transfer that is given up on takes it along
  // Last used first. libgit2 caches no large tree, and told to, it would keep every past version.
  std::list<std::shared_ptr<git_tree>> large_trees;

  std::shared_ptr<git_tree> tree(const Id& id);
  void reopen();

  git_repository* get() const { return handle.get(); }
  git_repository* for_writing() const {
    if (!writable) throw Failure("the repository at " + directory.string() + " is open for reading only");
    return handle.get();
  }
};

RepositoryPtr open_bare(const std::filesystem::path& directory);

}  // namespace stackvend::git
