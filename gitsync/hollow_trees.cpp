#include "gitsync/hollow_trees.hpp"

#include <git2/sys/odb_backend.h>

#include <span>

namespace stackvend::git {
namespace {

// The trees in `known` that `next` does not edit, without those inside them.
void find_unedited(git_repository* repository, const git_oid& known, const git_oid& next, std::vector<git_oid>& found) {
  const TreePtr before = find_tree(repository, known), after = find_tree(repository, next);
  for (std::size_t i = 0; i < git_tree_entrycount(before.get()); ++i) {
    const git_tree_entry* was = git_tree_entry_byindex(before.get(), i);
    if (!is_tree(was)) continue;
    const git_tree_entry* is = git_tree_entry_byname(after.get(), git_tree_entry_name(was));
    if (is_tree(is) && git_oid_equal(git_tree_entry_id(was), git_tree_entry_id(is)) == 0)
      find_unedited(repository, *git_tree_entry_id(was), *git_tree_entry_id(is), found);
    else
      found.push_back(*git_tree_entry_id(was));
  }
}

// Empty if it is no commit that we have.
std::optional<git_oid> top_tree(git_repository* repository, const git_oid& id) {
  git_commit* found = nullptr;
  if (git_odb_exists_ext(objects_of(repository).get(), &id, GIT_ODB_LOOKUP_NO_REFRESH) == 0 ||
      git_commit_lookup(&found, repository, &id) < 0)
    return std::nullopt;
  return *git_commit_tree_id(CommitPtr(found).get());
}

}  // namespace

void hollow_out_known_trees(git_remote* remote, const Update& update) {
  git_repository* repository = git_remote_owner(remote);
  const git_remote_head** heads = nullptr;
  std::size_t count = 0;
  check(git_remote_ls(&heads, &count, remote), "list the remote's branches");

  const git_oid next = *git_commit_tree_id(find_commit(repository, update.commit).get());
  std::vector<git_oid> hollow;
  for (const git_remote_head* head : std::span(heads, count)) {
    const std::optional<git_oid> tree = top_tree(repository, head->oid);
    if (tree && to_hex(head->oid) == update.expected)
      find_unedited(repository, *tree, next, hollow);
    else if (tree)
      hollow.push_back(*tree);
  }
  git_odb_backend* memory = add_stand_ins(repository);
  for (const git_oid& id : hollow) check(memory->write(memory, &id, "", 0, GIT_OBJECT_TREE), "prepare a push");
}

}  // namespace stackvend::git
