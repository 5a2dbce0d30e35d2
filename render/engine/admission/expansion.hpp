#pragma once

#include <map>
#include <vector>

#include "render/engine/admission/candidate.hpp"

// A request such as a ladder expands into others. They are accepted whole or not at all.
namespace stackvend {

// The requests that `parent` stands for, validated like any other. Their errors point into the parent's document.
std::vector<Candidate> expand(const Candidate& parent);

// Refuses a request and all that it expands into, where one of them is refused.
// Returns whether that refused any more.
bool spread_refusals(std::map<Identity, Candidate>& candidates);

}  // namespace stackvend
