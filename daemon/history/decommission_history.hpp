#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "daemon/history/source_log.hpp"
#include "gitsync/repository.hpp"
#include "render/engine/pass.hpp"
#include "store/records.hpp"

// Decommission history is read from the output branch, never from a pass: whoever made a commit, and whatever became
// of the database, the same commits give the same events.
namespace stackvend {

struct UnreadCommits {
  std::optional<git::Id> baseline;  // the commit whose ledger the first one is compared with
  std::vector<git::Id> commits;     // ours only, oldest first
};

UnreadCommits find_unread(const git::Repository& clone, const git::Id& head,
                          const std::optional<store::LedgerPosition>& position);

// What `commit`, one of ours, did to the requests that can be armed. Only ledger files that differ are read.
std::vector<store::DecommissionEvent> decommission_events(const git::Repository& clone,
                                                          const std::optional<git::Id>& baseline,
                                                          const git::Commit& commit, StageCauses& causes,
                                                          const RenderSettings& settings, const std::stop_token& stop);

}  // namespace stackvend
