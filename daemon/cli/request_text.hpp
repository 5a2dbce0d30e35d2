#pragma once

#include "render/model/status.hpp"
#include "store/snapshot.hpp"

// Parts of `stackvend status`.
namespace stackvend {

// Its next step and what blocks it. Empty unless it asks for Delete, or its removal has begun or is held.
std::string decommission_text(const RequestStatus& request);
// Empty if it left nothing in Grafana Cloud or the secret store.
std::string left_behind_text(const RequestStatus& request);
// Its rungs, with their revisions and drift. Empty unless it is a ladder.
std::string ladder_text(const RequestStatus& request);
// All that is known of it.
std::string request_text(const store::StoredRequest& stored);

// "path:line:column: message"
std::string problem_text(const Diagnostic& problem);

}  // namespace stackvend
