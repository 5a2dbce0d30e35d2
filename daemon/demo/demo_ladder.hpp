#pragma once

#include <filesystem>
#include <string>

#include "daemon/ladders/content_hosts.hpp"
#include "gitsync/repository.hpp"

namespace stackvend::demo {

// A request for a ladder of three rungs.
std::string ladder_request();

// Makes that ladder's content repository at `directory`, unless it is there, and returns the host that stands for it.
ContentHost content_host(const std::filesystem::path& directory, const git::Signature& author);

}  // namespace stackvend::demo
