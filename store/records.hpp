#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace stackvend::store {

using Time = std::chrono::sys_seconds;

struct RequestId {
  std::string kind;
  std::string namespace_;
  std::string name;

  auto operator<=>(const RequestId&) const = default;
};

// A first-parent commit of the source branch.
struct SourceCommit {
  std::string id;
  std::string author;
  std::string subject;
  Time committed_at;
  std::vector<RequestId> added;
  std::vector<RequestId> changed;
  std::vector<RequestId> removed;
  bool policy_changed = false;
  bool forced = false;            // the first commit seen after the branch was rewritten
  std::string signer;             // at most one of these two is set
  std::string unverified;         // why its signature does not count
  std::vector<RequestId> stacks;  // others that it concerns; they feed the filter, and a Snapshot leaves them out
  std::string merger;             // if it was merged, or applied by another than its author

  bool operator==(const SourceCommit&) const = default;
};

struct OutputChange {
  RequestId request;
  std::string type;  // Added, Changed, Rendered, Advanced or Removed
  std::string summary;

  bool operator==(const OutputChange&) const = default;
};

// A commit that stackvend pushed to the output branch.
struct OutputCommit {
  std::string id;
  std::string source_commit;
  std::string subject;
  Time committed_at;
  std::vector<OutputChange> changes;

  bool operator==(const OutputCommit&) const = default;
};

struct StageChange {
  std::string previous_stage;
  std::string stage;
  std::string evidence;
  std::vector<std::string> left_behind;  // at the end of a removal

  bool operator==(const StageChange&) const = default;
};

// An expiry extension, in the request's own words.
struct Extension {
  std::string extended_to;
  std::string recorded_at;
  std::string requested_by;
  std::string reason;

  bool operator==(const Extension&) const = default;
};

// A source commit. All but its ID is empty if it could no longer be read.
struct Attribution {
  std::string commit;
  std::string author;
  std::string email;
  std::string subject;
  std::string merger;

  bool operator==(const Attribution&) const = default;
};

// Each is empty if the ledger did not have it.
struct StackFacts {
  std::string id;
  std::string url;
  std::string retention_class;

  bool operator==(const StackFacts&) const = default;
};

struct DecommissionEvent {
  RequestId request;
  std::string uid;
  Time time;  // of the output commit
  std::string output_commit;
  Attribution source;
  StackFacts stack;
  std::variant<StageChange, Extension> change;
  std::string released_in;  // the commit that lifted the hold on a removal
  std::string released_by;

  bool operator==(const DecommissionEvent&) const = default;
};

// How far along the output branch the decommission history reaches.
struct LedgerPosition {
  std::string output_commit;
  Time committed_at;

  bool operator==(const LedgerPosition&) const = default;
};

enum class DriftKind { Unapplied, Provider, Stray, Branch, Ladder };

struct Drift {
  DriftKind kind = DriftKind::Branch;
  std::string subject;  // what drifted, such as a foreign commit's ID; one row is open for each kind and subject
  std::string detail;
  std::optional<RequestId> request;

  bool operator==(const Drift&) const = default;
};

// Since when each published child has not been applied, by the subject that its drift would have.
using Unapplied = std::map<std::string, Time>;

struct ObjectType {
  std::string group;
  std::string version;
  std::string kind;
  std::string plural;
};

enum class HealthState { Unknown, Ok, Failing, NotConfigured };

// How the daemon's view of Git or of the cluster is doing.
struct Health {
  HealthState state = HealthState::Unknown;
  std::string message;
  std::optional<Time> last_ok_at;  // when left empty, the stored time is kept

  bool operator==(const Health&) const = default;
};

// Unknown: there is no current view of the cluster.
enum class Reached { No, Yes, Unknown };

// How far a request has come, as it is written now; if that is refused, as it was last accepted. One that is removed
// has reached none.
template <class Each>
struct Milestones {
  Each accepted{};
  Each published{};  // the children whose gates are open are on the output branch
  Each applied{};    // all of those are in the cluster as they were rendered
  Each ready{};

  bool operator==(const Milestones&) const = default;
};

struct Token {
  std::string name;
  std::optional<Time> expires_at;  // when left empty, the stored time is kept
  std::optional<std::string> handover_step;
  std::optional<Time> handover_since;

  bool operator==(const Token&) const = default;
};

struct RequestRow {
  RequestId id;
  std::string phase;
  std::string reason;
  std::string message;
  std::string path;
  std::string document;  // the request's whole status, as the text of a JSON object
  // The rest feeds the indexed lists and StoredRequest's ages. A Snapshot leaves it empty.
  std::string spec_digest;  // when it changes, every milestone's age starts again
  Milestones<Reached> reached;
  std::string gate;  // the first that withholds a child
  std::string stage = "None";
  std::optional<Time> deadline;  // of a sandbox; a refused request keeps the stored one
  std::vector<Token> tokens;
  bool unseen = false;  // its phase says only that the cluster cannot be seen, so the last one known stands

  bool operator==(const RequestRow&) const = default;
};

// What one pass decided.
struct Status {
  std::string source_branch;
  std::string source_commit;
  std::string output_branch;
  std::string output_commit;  // empty while nothing is published
  std::vector<std::string> holds;
  std::vector<std::string> diagnostics;  // those that belong to no request, each the text of a JSON object
  std::vector<RequestRow> requests;
  // The stored requests to drop. Without it, all that are not listed.
  std::optional<std::vector<RequestId>> gone;
  // If set, it gives the document of each of `requests` in turn, by index, so that they need not all be in memory.
  std::function<std::string(std::size_t)> document_of;
  std::string pacing = "{}";  // a JSON object, whose keys join those of the status
};

}  // namespace stackvend::store
