#pragma once

#include "render/pass/groups.hpp"
#include "render/policy/policy.hpp"

namespace stackvend {

// What tells whether a folder is as it was when last read.
struct Outline {
  std::string id;
  std::vector<std::pair<std::string, std::string>> outside;  // as in Folder
};
using Outlines = std::unordered_map<std::string, Outline>;  // by name

struct Cache::Contents {
  Outlines outlines;  // for compare_sources

  std::string settings_key;  // what `groups` were formed under
  std::unique_ptr<Groups> groups;
  std::string policy_key;
  std::optional<Policy> policy;
};

}  // namespace stackvend
