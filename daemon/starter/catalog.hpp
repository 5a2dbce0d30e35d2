#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "daemon/starter/file_set.hpp"
#include "render/pass/pass.hpp"
#include "render/yaml/node.hpp"

namespace stackvend {

// By entry name; the paths start inside the entry.
using Catalog = std::map<std::string, FileSet>;

// The repository's own catalog/, else the embedded one.
Catalog read_catalog(const std::filesystem::path& repository, const RenderSettings& settings);

// The comment that opens the entry's first commented file, on one line.
std::string entry_summary(const FileSet& entry);

// The documents of a YAML or JSON file, with `kind: List` unwrapped. Throws UsageError if it cannot be read.
std::vector<Node> documents_in(const std::string& path, const std::string& content);

}  // namespace stackvend
