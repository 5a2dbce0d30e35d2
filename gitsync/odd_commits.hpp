#pragma once

#include <filesystem>

#include "gitsync/library.hpp"

// Git reads commits that libgit2 refuses, such as one with a line break in its author's address. Each walk through
// history would end there, in fetches and pushes too. So libgit2 is shown a mended text under the same ID.
namespace stackvend::git {

// Has this handle read those that are known. Never copy objects through it: their IDs would change.
void show_mended_commits(git_repository* repository);

// If libgit2's last error may come from one, looks for them in this Git directory. True if it has any.
bool mend_odd_commits(const std::filesystem::path& directory);

// `reopen` must replace the handle that `job` uses.
auto despite_odd_commits(const char* directory, const auto& job, const auto& reopen) {
  try {
    return job();
  } catch (const Failure&) {
    if (!mend_odd_commits(directory)) throw;
  }
  reopen();
  return job();
}

}  // namespace stackvend::git
