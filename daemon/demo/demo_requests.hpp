#pragma once

#include <vector>

#include "gitsync/repository.hpp"
#include "render/base/time.hpp"

namespace stackvend::demo {

struct SeedCommit {
  std::string subject;
  git::PathChanges files;
};

// The starter repository, then one request for each thing that the status page can draw attention to. Oldest first.
std::vector<SeedCommit> seed_commits(Time start);

}  // namespace stackvend::demo
