#pragma once

#include <list>
#include <unordered_map>

#include "gitsync/odd_commits.hpp"
#include "gitsync/repository.hpp"

namespace stackvend::git {

struct Repository::State {
  RepositoryPtr handle;
  std::filesystem::path directory;
  bool writable = false;
  bool found_sound = false;  // since the last fetch that worked
  int jobs_since_opening = 0;
  std::unordered_map<Id, double> weights;  // of trees, for merge()
  // Last used first. libgit2 caches no large tree, and told to, it would keep every past version.
  std::list<std::shared_ptr<git_tree>> large_trees;

  std::shared_ptr<git_tree> tree(const Id& id);
  void reopen();
  // Throws `damage`, or what else the cause is in someone's own repository.
  [[noreturn]] void blame(const Damage& damage) const;

  auto reading(const auto& job) {
    try {
      return despite_odd_commits(git_repository_path(get()), job, [this] { reopen(); });
    } catch (const Damage& damage) {
      blame(damage);
    }
  }

  git_repository* get() const { return handle.get(); }
  git_repository* for_writing() const {
    if (!writable) throw Failure("the repository at " + directory.string() + " is open for reading only");
    return handle.get();
  }
};

RepositoryPtr open_bare(const std::filesystem::path& directory);
// For copying objects.
RepositoryPtr open_unmended(const std::filesystem::path& directory);

}  // namespace stackvend::git
