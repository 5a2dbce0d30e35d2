#pragma once

#include <map>
#include <vector>

#include "render/engine/admission/candidate.hpp"

// A request such as a ladder expands into others. The family is accepted whole or not at all.
namespace stackvend {

// The requests that `parent` stands for, validated like any other. Their errors point into the parent's document.
std::vector<Candidate> expand(const Candidate& parent);

// Refuses every family in which one request is refused. Returns whether that refused any more.
bool spread_refusals(std::map<Identity, Candidate>& candidates);

}  // namespace stackvend
