#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gitsync/remote.hpp"

namespace stackvend {

// A host from which the operator lets ladders' branches be read.
struct ContentHost {
  std::string name;  // as `host_name` gives it
  git::Credentials credentials;
  std::filesystem::path stand_in;  // the demo's: a local repository that is read for every URL of this host
};

struct ContentSettings {
  std::vector<ContentHost> hosts;
  std::chrono::seconds deadline = std::chrono::minutes(1);  // of one fetch
  std::size_t most_mebibytes = 256;                         // of one fetch
};

// HOST or HOST:PORT in lower case, without the port of HTTPS. Empty if `text` has another form.
std::optional<std::string> host_name(std::string_view text);
// The host of an HTTPS URL. Empty unless the URL is so plain that no parser could find another host in it.
std::optional<std::string> host_of(std::string_view url);

}  // namespace stackvend
