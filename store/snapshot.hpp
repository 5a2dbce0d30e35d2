#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "store/attention_records.hpp"
#include "store/ladder_records.hpp"
#include "store/queries.hpp"
#include "store/records.hpp"
#include "store/reply_records.hpp"

namespace stackvend::store {

class Database;

struct StoredHealth {
  Health health;
  std::optional<Time> since;  // when its state last changed
};

// The latest status, less its requests.
struct Summary {
  std::optional<Time> decided_at;  // empty before the first pass
  std::string source_branch;
  std::string source_commit;
  std::string output_branch;
  std::string output_commit;
  std::vector<std::string> holds;
  std::vector<std::string> diagnostics;
  StoredHealth git;
  StoredHealth cluster;
  std::map<std::string, StoredHealth> channels;  // those that are configured, by name
  std::map<std::string, std::int64_t> phases;    // how many requests are in each
  std::string pacing = "{}";
};

struct Milestone {
  Reached reached = Reached::Unknown;
  std::optional<Time> since;  // of Yes or of No; empty while Unknown
};

struct StoredRequest {
  RequestRow row;
  Time phase_since;
  std::optional<Time> stale_since;  // set while its phase is only the last one known
  Milestones<Milestone> milestones;
  std::optional<std::vector<StoredRung>> rungs;  // of an accepted ladder: the latest look at its present spec
};

struct StoredCommit {
  std::int64_t sequence = 0;  // rises in the order in which commits were seen
  SourceCommit commit;
  Time seen_at;
  bool decided = false;  // a pass has judged it, or a later commit
  std::optional<std::string> output_commit;
  bool dropped = false;  // by a force-push
};

struct StoredDrift {
  std::int64_t sequence = 0;  // rises in the order in which drift opened
  Drift drift;
  Time opened_at;
  std::optional<Time> closed_at;
};

struct StoredDecommissionEvent {
  std::int64_t sequence = 0;  // rises in the order of the output branch
  DecommissionEvent event;
};

// A commit of the output branch, with what it did to one request.
struct Publication {
  std::string output_commit;
  std::string source_commit;
  OutputChange change;
};

// A commit of the source branch, with what it did to one request.
struct SourceEdit {
  std::string commit;
  std::string author;
  std::string subject;
  std::string change;  // added, changed or removed
  std::string merger;
};

struct PhaseChange {
  std::optional<std::string> previous_phase;
  std::string phase;
  std::string reason;
  std::string message;
};

struct DriftChange {
  Drift drift;
  bool opened = true;  // false: it closed
};

struct TimelineEntry {
  Time time;
  std::variant<SourceEdit, Publication, DecommissionEvent, PhaseChange, DriftChange> what;
};

// The database as it was at one moment, whatever is written meanwhile. For one thread.
class Snapshot {
 public:
  // `database` is inside a read transaction, which ends when the pointer is released.
  explicit Snapshot(std::shared_ptr<Database> database) : database_(std::move(database)) {}

  Summary summary() const;
  std::optional<std::string> source_head() const;
  std::vector<StoredRequest> requests(const RequestQuery& query = {}) const;
  // All that match, in Identity order, with only some in memory at a time.
  void for_each_request(RequestQuery query, const std::function<void(const StoredRequest&)>& visit) const;
  // Whatever the query's order and page.
  std::int64_t count_requests(const RequestQuery& query = {}) const;
  // Those that some request has, sorted.
  std::vector<std::string> kinds() const;
  std::vector<std::string> namespaces() const;
  // The kind may be in any case.
  std::optional<StoredRequest> request(const RequestId& id) const;
  // Newest first. The kind must be spelt as it is stored.
  std::vector<TimelineEntry> timeline(const RequestId& id, std::int64_t limit = 50) const;

  // Soonest first, and with `before` only those that expire before then.
  std::vector<TokenExpiry> token_expiries(std::optional<Time> before = std::nullopt) const;
  std::vector<SandboxDeadline> sandbox_deadlines(std::optional<Time> before = std::nullopt) const;
  // Longest wait first: the requests that have waited at one gate since before then.
  std::vector<ClosedGate> closed_gates(Time before) const;
  // The same for those that are past their last gate, and still Progressing. They have no gate.
  std::vector<ClosedGate> slow_requests(Time before) const;
  // The requests that are gone from the source, and whose removal has not begun.
  std::vector<OpenDecommission> held_removals() const;
  // Longest in its stage first.
  std::vector<OpenDecommission> open_decommissions() const;
  // Newest first.
  std::vector<Orphan> orphans() const;
  // Has every kind, also with 0.
  std::map<DriftKind, std::int64_t> open_drift_counts() const;

  // Newest first.
  std::vector<StoredCommit> commits(const CommitQuery& query = {}) const;
  std::optional<OutputCommit> output_commit(const std::string& id) const;
  // Oldest first: the IDs of the one that carried it, and of all that were made while it was the head.
  std::vector<std::string> output_commits_of(const StoredCommit& source) const;
  // Newest first.
  std::vector<StoredDrift> drift(const DriftQuery& query = {}) const;
  // Newest first.
  std::vector<StoredDecommissionEvent> decommission_events(const HistoryQuery& query = {}) const;
  std::optional<LedgerPosition> ledger_position() const;
  Unapplied unapplied() const;
  std::vector<ObjectType> stray_kinds() const;
  // The accepted ladders that are not removed.
  std::vector<Ladder> ladders() const;
  // Newest first.
  std::vector<StoredLadderEvent> ladder_events(const HistoryQuery& query = {}) const;

  std::optional<std::string> bookmark(const std::string& name) const;
  std::optional<Message> next_message(Channel channel, std::int64_t after = 0) const;
  Backlog backlog(Channel channel) const;
  // Newest first. Only one that is asked for by its number has its comment and plan.
  std::vector<PullRequest> pull_requests(std::optional<std::int64_t> number = std::nullopt) const;
  NewsPosition news_position() const;
  // Oldest first, after a sequence number. The second are the output commits that carried an edit of the policy.
  std::vector<RequestPhase> phase_changes(std::int64_t after) const;
  std::vector<OutputCommit> policy_carriers(std::int64_t after) const;
  // Of those that have a status.
  std::vector<RequestPhase> phases_of(std::span<const RequestId> requests) const;

 private:
  std::optional<std::vector<StoredRung>> rungs_of(const RequestRow& row) const;

  std::shared_ptr<Database> database_;
};

}  // namespace stackvend::store
