#pragma once

// Private to gitsync/: the one header that mentions libgit2.

#include <git2.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gitsync/remote.hpp"

namespace stackvend::git {

// Sets libgit2 up once for the process.
void start_library();

// libgit2's text for this thread's last error.
std::string last_error();

// Throws Damage or Failure, by the class of libgit2's last error.
[[noreturn]] void fail(const std::string& text);

inline void check(int code, std::string_view action) {
  if (code < 0) fail("cannot " + std::string(action) + ": " + last_error());
}

template <auto Free>
struct Deleter {
  void operator()(auto* object) const { Free(object); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Deleter<Free>>;

using RepositoryPtr = Owned<git_repository, git_repository_free>;
using ObjectsPtr = Owned<git_odb, git_odb_free>;
using CommitPtr = Owned<git_commit, git_commit_free>;
using TreePtr = Owned<git_tree, git_tree_free>;

// Calls a libgit2 function whose first parameter receives a new object.
template <auto Free, class T, class... Parameters, class... Arguments>
Owned<T, Free> acquire(std::string_view action, int (*function)(T**, Parameters...), Arguments... arguments) {
  T* object = nullptr;
  const int code = function(&object, arguments...);
  Owned<T, Free> owned(object);
  check(code, action);
  return owned;
}

git_oid parse_id(std::string_view hex);
std::string to_hex(const git_oid& id);

ObjectsPtr objects_of(git_repository* repository);
// What is written to it takes the place of the object with that ID, for this handle alone, which owns it.
git_odb_backend* add_stand_ins(git_repository* repository);
std::vector<git_oid> all_ids(git_odb* objects);
CommitPtr find_commit(git_repository* repository, std::string_view id);
TreePtr find_tree(git_repository* repository, const git_oid& id);
inline bool is_tree(const git_tree_entry* entry) {
  return entry != nullptr && git_tree_entry_type(entry) == GIT_OBJECT_TREE;
}

}  // namespace stackvend::git
