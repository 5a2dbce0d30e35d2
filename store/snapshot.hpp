#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/ladder_records.hpp"
#include "store/records.hpp"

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
  std::map<std::string, std::int64_t> phases;  // how many requests are in each
};

struct StoredRequest {
  RequestRow row;
  Time phase_since;
  std::optional<std::vector<StoredRung>> rungs;  // of an accepted ladder: the latest look at its present spec
};

struct StoredCommit {
  std::int64_t sequence = 0;  // rises in the order in which commits were seen
  SourceCommit commit;
  Time seen_at;
  bool decided = false;  // a pass has judged it, or a later commit
  std::optional<std::string> output_commit;
};

struct StoredDrift {
  Drift drift;
  Time opened_at;
  std::optional<Time> closed_at;
};

struct StoredDecommissionEvent {
  std::int64_t sequence = 0;  // rises in the order of the output branch
  DecommissionEvent event;
};

// A part that is not set matches every request.
struct RequestFilter {
  std::optional<std::string> namespace_;
  std::optional<std::string> kind;  // in any case
  std::optional<std::string> name;
};

struct HistoryQuery {
  RequestFilter requests;
  std::optional<Time> since;
  std::optional<Time> until;           // exclusive
  std::optional<std::int64_t> before;  // a sequence number
  std::optional<std::int64_t> limit;
};

enum class RequestOrder { Identity, Attention };

struct RequestQuery {
  std::optional<std::string> phase;
  RequestFilter requests;
  RequestOrder order = RequestOrder::Identity;
  std::int64_t offset = 0;
  std::optional<std::int64_t> limit;
};

struct CommitQuery {
  std::optional<RequestId> request;    // only those that added, changed or removed it
  std::optional<std::int64_t> before;  // a sequence number
  std::int64_t limit = 50;
};

struct DriftQuery {
  bool only_open = false;
  std::int64_t limit = 50;
};

// The database as it was at one moment, whatever is written meanwhile. For one thread.
class Snapshot {
 public:
  // `database` is inside a read transaction, which ends when the pointer is released.
  explicit Snapshot(std::shared_ptr<Database> database) : database_(std::move(database)) {}

  Summary summary() const;
  std::optional<std::string> source_head() const;
  std::vector<StoredRequest> requests(const RequestQuery& query = {}) const;
  // The kind may be in any case.
  std::optional<StoredRequest> request(const RequestId& id) const;
  // Newest first.
  std::vector<StoredCommit> commits(const CommitQuery& query = {}) const;
  std::optional<OutputCommit> output_commit(const std::string& id) const;
  // Newest first.
  std::vector<StoredDrift> drift(const DriftQuery& query = {}) const;
  // Newest first.
  std::vector<StoredDecommissionEvent> decommission_events(const HistoryQuery& query = {}) const;
  std::optional<LedgerPosition> ledger_position() const;
  // The accepted ladders that are not removed.
  std::vector<Ladder> ladders() const;
  // Newest first.
  std::vector<StoredLadderEvent> ladder_events(const HistoryQuery& query = {}) const;

 private:
  std::optional<std::vector<StoredRung>> rungs_of(const RequestRow& row) const;

  std::shared_ptr<Database> database_;
};

}  // namespace stackvend::store
