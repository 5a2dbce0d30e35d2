#pragma once

#include <stop_token>

#include "gitsync/repository.hpp"
#include "store/ladder_records.hpp"

namespace stackvend {

// The tree of the directory at `path` in a commit, if there is one.
std::optional<git::Id> content_at(const git::Repository& clone, const git::Id& commit, const std::string& path);

// How the content of commit `rung` differs from that of commit `source`. A missing directory counts as empty.
// Promotion by squash or cherry-pick leaves no ancestry, so own changes are found by content: a file is one when the
// source has not had the rung's version of it since the two last agreed.
store::Difference compare_content(const git::Repository& clone, const git::Id& rung, const git::Id& source,
                                  const std::string& path, const std::stop_token& stop);

}  // namespace stackvend
