#pragma once

#include <span>

#include "store/database.hpp"
#include "store/ladder_records.hpp"
#include "store/reply_records.hpp"

// The writes behind Store's methods of the same names. Each runs inside its caller's transaction.
namespace stackvend::store::tables {

// commits.cpp
void record_source_commits(Database& database, std::span<const SourceCommit> commits, Time now);
void mark_dropped(Database& database, std::span<const std::string> commits);
void record_output_commit(Database& database, const OutputCommit& commit);
// Settles `source_commit` and the undecided commits before it.
void mark_decided(Database& database, const std::string& source_commit, const std::optional<std::string>& carrier);

// decommissions.cpp
void record_decommission_events(Database& database, std::span<const DecommissionEvent> events,
                                const LedgerPosition& reached);

// drift.cpp
void set_drift(Database& database, DriftKind kind, std::span<const Drift> open, Time now);
void set_unapplied(Database& database, const Unapplied& unapplied);
void set_stray_kinds(Database& database, std::span<const ObjectType> types);
std::vector<Drift> open_drift(Database& database, DriftKind kind);

// ladders.cpp
void record_ladder_look(Database& database, const Ladder& ladder, std::span<const RungLook> looks, Time now);
void forget_removed_ladders(Database& database, Time now);

// requests.cpp
// The SQL for when a row of `requests`, under this name, entered its phase.
std::string phase_since(std::string_view table);

// status.cpp
void save_summary(Database& database, const Status& status, bool requests_changed, Time now);
void save_health(Database& database, std::string_view component, const Health& health, Time now);

// replies.cpp
void queue(Database& database, std::span<const Message> messages, Time now);
void save_bookmark(Database& database, const std::string& name, const std::string& value);
void forget_message(Database& database, std::int64_t sequence);
void save_pull_request(Database& database, const PullRequest& pull);
void forget_pull_request(Database& database, std::int64_t number);

// retention.cpp
std::size_t trim_history(Database& database, Time before);

// saving_requests.cpp
std::size_t save_requests(Database& database, const Status& status, Time now);

}  // namespace stackvend::store::tables
