#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "web/options.hpp"

namespace stackvend {

// Those of the paths that the commit holds. It opens the clone for itself, so any thread may call it during a pass.
// Empty if the clone cannot be read just now.
std::vector<web::ManifestFile> read_published(const std::filesystem::path& clone, const std::string& commit,
                                              const std::vector<std::string>& paths);

}  // namespace stackvend
