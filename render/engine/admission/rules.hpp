#pragma once

#include <cstddef>
#include <vector>

#include "render/engine/admission/candidate.hpp"

// The parts of the policy that apply to every kind.
namespace stackvend {

// Every section that any kind or the engine reads, each once.
const std::vector<const PolicySection*>& policy_sections();

// Review 1 of a request with this spec, which passes for none if its kind cannot be armed.
Review review_of(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec, const Record* record,
                 const Policy& policy, Time now);
Authorization authorization_for(const Kind& kind, const Identity& id, const std::string& uid, const Json& spec);

const Section<std::size_t>& removal_limit_section();
// How many stacks, or requests that delete something, may wait to start removal. An invalid limit counts as 0.
std::size_t removal_limit(const Policy& policy);

}  // namespace stackvend
