#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>
#include "render/engine/pass.hpp"
#include "render/input/yaml/node.hpp"

namespace stackvend {

// Contents by relative path.
using FileSet = std::map<std::string, std::string>;

// Throws UsageError, before anything is written, if one of the paths is taken or lies behind a symlink.
void create_files(const std::filesystem::path& root, const FileSet& files);
void replace_files(const std::filesystem::path& root, const FileSet& files);

inline constexpr const char* kStarterSchemaFile = "stackvend.schema.json";
inline constexpr const char* kStarterConfigFile = "stackvend.yaml";

// The embedded examples without their live requests, for these settings.
FileSet example_files_for(const RenderSettings& settings);
// Those, with the settings, the schema, and a line in each request and policy file that points editors to it.
FileSet starter_repository(const RenderSettings& settings);

// By entry name; the paths start inside the entry.
using Catalog = std::map<std::string, FileSet>;

// The repository's own catalog/, else the embedded one.
Catalog read_catalog(const std::filesystem::path& repository, const RenderSettings& settings);

// The comment that opens the entry's first commented file, on one line.
std::string entry_summary(const FileSet& entry);

// The documents of a YAML or JSON file, with `kind: List` unwrapped. Throws UsageError if it cannot be read.
std::vector<Node> documents_in(const std::string& path, const std::string& content);

struct NewNames {
  std::string name;
  std::string stack;       // for requests that refer to a stack outside the entry
  std::string namespace_;  // empty to leave it as the entry has it
};

struct NewRequest {
  FileSet files;                    // from the root of the repository
  std::vector<std::string> advice;  // what is left to edit, a line each
};

// A catalog entry as enabled/NAME, with its requests renamed and every other byte kept. It goes by field names, not by
// kinds. Throws UsageError if the names do not suit the entry, or the entry cannot be copied.
NewRequest instantiate(const std::string& entry_name, const FileSet& entry, const NewNames& names);

}  // namespace stackvend
