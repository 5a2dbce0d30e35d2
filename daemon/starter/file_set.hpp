#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stackvend {

// Contents by relative path.
using FileSet = std::map<std::string, std::string>;

// Throws UsageError, before anything is written, if one of the paths is taken or lies behind a symlink.
void create_files(const std::filesystem::path& root, const FileSet& files);
void replace_files(const std::filesystem::path& root, const FileSet& files);

}  // namespace stackvend
