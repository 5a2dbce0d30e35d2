#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

namespace stackvend {

// Signs as Git does, with `ssh-keygen`, so every kind of key works. Overwrites `scratch_file`. Throws git::Failure.
std::string sign_with_ssh(const std::string& text, const std::filesystem::path& key,
                          const std::filesystem::path& scratch_file, const std::stop_token& stop);

}  // namespace stackvend
