#pragma once

#include <map>
#include <span>
#include <stop_token>
#include <tuple>

#include "gitsync/repository.hpp"
#include "gitsync/transfer.hpp"
#include "store/ladder_records.hpp"

namespace stackvend {

using LadderLook = std::vector<store::RungLook>;

// Every rung without a revision, for one reason.
LadderLook unread(const store::Ladder& ladder, const std::string& reason, const std::string& message);

// Our clone of one content repository. Nothing is ever pushed from it.
class ContentRepository {
 public:
  ContentRepository(std::filesystem::path directory, git::Remote remote)
      : directory_(std::move(directory)), remote_(std::move(remote)) {}

  // Fetches once, and gives a look for each ladder. A failure to read is a result, not an exception.
  std::vector<LadderLook> look(std::span<const store::Ladder> ladders, const git::Limits& limits);

 private:
  using Differences = std::map<std::tuple<git::Id, git::Id, std::string>, store::Difference>;

  std::vector<LadderLook> read_or_clone_again(std::span<const store::Ladder> ladders, const git::Limits& limits);
  std::vector<LadderLook> read(std::span<const store::Ladder> ladders, const git::Limits& limits);
  git::Heads fetch(std::span<const store::Ladder> ladders, const git::Limits& limits);
  void compare(store::RungLook& look, const std::string& path, const std::stop_token& stop);

  std::filesystem::path directory_;
  git::Remote remote_;
  std::optional<git::Repository> clone_;
  // If a new clone fails too, the cause is elsewhere, and a third would only fetch the whole history again.
  bool replacement_unproven_ = false;
  // Of this look and the one before, so that a rung which stays drifted is compared once.
  Differences differences_, earlier_differences_;
};

// The tree of the directory at `path` in a commit, if there is one.
std::optional<git::Id> content_at(const git::Repository& clone, const git::Id& commit, const std::string& path);

// How the content of commit `rung` differs from that of commit `source`. A missing directory counts as empty.
// Promotion by squash or cherry-pick leaves no ancestry, so own changes are found by content: a file is one when the
// source has not had the rung's version of it since the two last agreed.
store::Difference compare_content(const git::Repository& clone, const git::Id& rung, const git::Id& source,
                                  const std::string& path, const std::stop_token& stop);

}  // namespace stackvend
