#pragma once

#include <string>

#include "render/base/json.hpp"

// Parts of `stackvend status`. Each takes an element of "requests" in its JSON.
namespace stackvend {

// Its next step and what blocks it. Empty unless it asks for Delete, or its removal has begun or is held.
std::string decommission_text(const Json& request);
// Empty if it left nothing in Grafana Cloud or the secret store.
std::string left_behind_text(const Json& request);
// Its rungs, with their revisions and drift. Empty unless it is a ladder.
std::string ladder_text(const Json& request);
// All that is known of it.
std::string request_text(const Json& request);

// "path:line:column: message", from a diagnostic's JSON.
std::string problem_text(const Json& problem);

}  // namespace stackvend
