#pragma once

#include <filesystem>
#include <string>

namespace stackvend::net {

// Trusts the authorities in this PEM file beside the host's, for the whole process. Call it before any request.
// Throws std::runtime_error.
void trust_authorities(const std::filesystem::path& file);

// The host's bundle and those files, as they are now.
std::string trusted_authorities();

}  // namespace stackvend::net
