#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace stackvend {

// A YAML or JSON map from flag names to values. Throws UsageError, also for a key that is not in `known`.
std::map<std::string, std::string> read_config_file(const std::filesystem::path& file,
                                                    const std::set<std::string>& known);

}  // namespace stackvend
