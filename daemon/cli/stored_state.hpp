#pragma once

#include <string>

#include "daemon/cli/command.hpp"
#include "render/model/status.hpp"
#include "store/snapshot.hpp"
#include "store/store.hpp"

// What the commands that read a state directory share.
namespace stackvend {

// It must exist.
std::filesystem::path database_file(const Arguments& arguments);
// Read-only, so also beside a running daemon.
store::Store open_store(const Arguments& arguments);

// NAME, NAMESPACE/NAME or NAMESPACE/KIND/NAME.
store::RequestFilter parse_request_filter(const std::string& text);

// For a name that nothing matches. It suggests the nearest one.
UsageError no_such_request(const store::Snapshot& snapshot, const std::string& text);

std::string short_commit(const std::string& id);

// Parts of `stackvend status`, each about one request.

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
