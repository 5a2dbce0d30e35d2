#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "daemon/cluster/reader.hpp"

namespace stackvend::demo {

// Plays Argo CD: follows a branch of a local repository, and hands its manifests to the simulated controllers.
std::unique_ptr<ClusterSource> simulated_cluster(const std::filesystem::path& repository, const std::string& branch);

}  // namespace stackvend::demo
