#pragma once

#include <string>
#include <vector>

#include "render/kit/kind.hpp"

// For a kind whose children come from a capped profile. One that left it would run on in Grafana outside the cap.
namespace stackvend {

// A profile's list of the logical names that may be withdrawn.
Field retired_field();

// Refuses the request for each published child that it has not wanted in this rendering, unless that is retired.
void refuse_unretired(const std::vector<std::string>& retired, Rendering& out);
// Lets that refusal, and status, call a child by the name of its entry.
void note_entry(const Child& child, const std::string& name, Rendering& out);

}  // namespace stackvend
