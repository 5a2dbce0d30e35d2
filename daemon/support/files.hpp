#pragma once

#include <filesystem>
#include <string>

namespace stackvend {

// Throws std::system_error, whose text names the file.
std::string read_whole_file(const std::filesystem::path& file);

}  // namespace stackvend
