#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "store/snapshot.hpp"

// The JSON that both the commands and the HTTP API give, so that the two cannot differ.
namespace stackvend::store {

// The text of `status -o json` and of GET /api/v1/status: the summary's keys, and "requests".
// It comes in parts, as a fleet's is too much to hold.
void write_status_document(const Snapshot& snapshot, const Summary& summary, const RequestFilter& filter,
                           const std::function<void(std::string_view)>& write);

// {source: {branch, commit}, output: {branch, commit}, decidedAt, holds, diagnostics, phases,
//  health: {git, cluster: {state, message, since, lastOkAt}}}
nlohmann::json as_json(const Summary& summary);
// The stored document with "phaseSince" and "milestones": {accepted, published, applied, ready: {reached: true, false
// or null, since}}, and for a ladder its revisions and drift.
nlohmann::json as_json(const StoredRequest& request);
// The same, as text.
std::string request_document(const StoredRequest& request);
// A RequestRow's document. `notes` are for the page alone, and no part of what the three above give.
std::string document_of(nlohmann::json status, nlohmann::json notes);
nlohmann::json notes_of(const StoredRequest& request);
nlohmann::json as_json(const StoredCommit& commit);
nlohmann::json as_json(const PullRequest& pull);
// {kind, subject, detail, request, openedAt, closedAt}
nlohmann::json as_json(const StoredDrift& drift);
nlohmann::json as_json(const StoredDecommissionEvent& stored);
nlohmann::json as_json(const StoredLadderEvent& event);

// On one line. Git allows any bytes in a name or subject, so those that are not UTF-8 become U+FFFD.
std::string to_text(const nlohmann::json& document);

// UTC, as 2030-01-20T00:00:00Z.
// Such as "Ann, merged by Bo".
std::string credit_line(const std::string& author, const std::string& merger);

std::string format_time(Time time);

}  // namespace stackvend::store
