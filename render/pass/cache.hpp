#pragma once

#include "render/pass/groups.hpp"
#include "render/policy/policy.hpp"

namespace stackvend {

struct Cache::Contents {
  FolderCache outlines;  // for compare_sources: folders without their documents

  std::string settings_key;  // what `groups` were formed under
  std::unique_ptr<Groups> groups;
  std::string policy_key;
  std::optional<Policy> policy;
};

}  // namespace stackvend
