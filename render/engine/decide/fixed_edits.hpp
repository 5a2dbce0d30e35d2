#pragma once

#include <map>
#include <string>

#include "render/engine/admission/candidate.hpp"
#include "render/provider/edits.hpp"

namespace stackvend {

// By the name of the child, as name_of gives it.
using FixedEditsOfRequest = std::map<std::string, FixedEdit>;

// Takes from a rendering what the provider could not carry out. Each such child is marked to be replaced, or else
// refuses the request.
void divert_fixed_edits(const FixedEditsOfRequest& edits, Candidate& candidate, Rendering::Result& rendered);

// Withholds each child that is wanted again while a live object that it cannot be edited from is on its way out.
void await_predecessors(const Record& record, const Observation& observed, Rendering::Result& rendered);

}  // namespace stackvend
