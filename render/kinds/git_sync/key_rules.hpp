#pragma once

#include <string>
#include <vector>

#include "render/policy/policy.hpp"

namespace stackvend {

const Section<std::vector<std::string>>& git_key_prefix_section();

// Refuses a Git credential that names a document which the platform keeps for another use, as its value would be
// copied into the request's namespace and stack. The error goes on `field`.
void check_git_key(const std::string& key, const Policy& policy, Findings& findings, const std::string& field);

}  // namespace stackvend
