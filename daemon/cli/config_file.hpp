#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace stackvend {

// A YAML or JSON map from flag names to values. Throws UsageError, also for a key that is not in `known`.
// A key in `lists` may hold a list of strings, which is returned joined by commas.
std::map<std::string, std::string> read_config_file(const std::filesystem::path& file,
                                                    const std::set<std::string>& known,
                                                    const std::set<std::string>& lists);

}  // namespace stackvend
