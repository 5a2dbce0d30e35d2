#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

// Tokens, keys and certificates on disk, which are saved in many forms and are rotated under a running daemon.
namespace stackvend::net {

// As plain text. Empty if it cannot be read.
std::optional<std::string> read_text(const std::filesystem::path& file);

using Reread = std::function<std::string()>;
// Gives the text as it is at each call, without white space at its end. A pipe can be read only once, and is.
// Both this and the result throw std::runtime_error for a file that is empty or cannot be read.
Reread rereading(const std::filesystem::path& file);

}  // namespace stackvend::net
