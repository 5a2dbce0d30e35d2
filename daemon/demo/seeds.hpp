#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "daemon/ladders/content_hosts.hpp"
#include "gitsync/repository.hpp"
#include "render/base/time.hpp"

namespace stackvend::demo {

// A request for a ladder of three rungs.
std::string ladder_request();

// Makes that ladder's content repository at `directory`, unless it is there, and returns the host that stands for it.
ContentHost content_host(const std::filesystem::path& directory, const git::Signature& author);

struct SeedCommit {
  std::string subject;
  git::PathChanges files;
};

// The starter repository, then one request for each thing that the status page can draw attention to. Oldest first.
std::vector<SeedCommit> seed_commits(Time start);

}  // namespace stackvend::demo
