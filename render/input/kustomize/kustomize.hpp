#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/input/source/files.hpp"

namespace stackvend {

std::optional<Entry> find_kustomization(const Files& files, const Entry& directory);

// What `kustomize build` gives for the directory at `path`. Errors go to `files`.
std::vector<Document> build_kustomization(Files& files, const std::string& path, const Entry& directory);

}  // namespace stackvend
