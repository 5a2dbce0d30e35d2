#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/diagnostic.hpp"
#include "render/base/json.hpp"
#include "render/base/time.hpp"
#include "render/model/identity.hpp"
#include "render/model/record.hpp"

namespace stackvend {

enum class Phase { Refused, Waiting, Progressing, Ready, Degraded, Removing, Removed };
inline constexpr auto kPhases =
    std::to_array<std::string_view>({"Refused", "Waiting", "Progressing", "Ready", "Degraded", "Removing", "Removed"});

inline constexpr const char* kUnverifiedCommit = "UnverifiedCommit";
inline constexpr const char* kNotPublished = "NotPublished";
inline constexpr const char* kRemovalHeld = "RemovalHeld";

enum class ChildState {
  Withheld,   // wanted, but its gate has not opened yet
  Published,  // on the output branch, as rendered in this pass
  Held,       // on the output branch, as an earlier pass left it
  Withdrawn,  // off the output branch, and not yet seen gone
};

enum class ChildHealth { Unknown, NotApplied, Pending, Ready, Failing, Terminating };

struct ChildStatus {
  std::string logical_name;
  ObjectKey key;
  std::string path;  // on the output branch; empty for a child that another makes in the cluster
  std::string gate;  // what it waits behind; empty for a child that never waits
  ChildState state = ChildState::Published;
  ChildHealth health = ChildHealth::Unknown;
  std::optional<Blocker> blocker;         // of a gate that keeps it from being rendered
  std::string trouble;                    // the condition that fails
  std::optional<std::string> differs_at;  // the first rendered field that the live object lacks
  bool out_of_sync = false;               // Synced=False
  bool is_token = false;
  std::optional<Time> expires_at;  // of a token, as observed

  bool published() const { return state == ChildState::Published || state == ChildState::Held; }
  // Wanted, but not rendered. A held child that waits for nothing is unwanted, and leaves in a later wave.
  bool gated() const { return state == ChildState::Withheld || (state == ChildState::Held && blocker); }
  std::string detail() const { return blocker ? "waiting for " + blocker->text : trouble; }
};

inline std::string name_of(const ChildStatus& child) { return child.key.kind + " " + child.key.name; }

// An entry of the policy's deletionAuthorizations.
struct Authorization {
  std::string namespace_;
  std::string name;
  std::string uid;
  std::string profile;

  bool operator==(const Authorization&) const = default;
};

// The line to paste under deletionAuthorizations.
std::string authorization_entry(const Authorization& authorization);

// One thing for a person to do.
struct Action {
  enum class Type {
    Create,   // a new file with this text
    Set,      // these fields, in the request or the policy that the file holds
    Replace,  // the request, with the documents of this text
    Remove,   // the request or the policy's entry that the text names
    Run,      // the text is a command
  };
  Type type = Type::Run;
  std::string file;
  std::string text;
  std::string note;  // a sentence that leads up to the text
};

struct DecommissionStatus {
  Stage stage = Stage::None;
  std::vector<Action> actions;
  // The rest only for a kind that can be armed.
  std::string next;
  std::string blocked_by;
  bool delete_requested = false;
  std::string evidence;  // these three of its entry to the stage
  std::string source_commit;
  int epoch = 0;
  std::vector<std::string> dependants;
  std::optional<Authorization> authorization;  // the entry that would authorize it
  bool armed = false;
  bool ready = false;
  bool awaits_deadline = false;  // not part of its JSON

  bool can_be_armed() const { return !next.empty(); }
};

struct HandoverStatus {
  std::string step;
  Time since;
  std::string successor;  // empty while it is queued
  std::string awaits;
};

struct ExpiryStatus {
  Time deadline;
  bool expired = false;
  bool warning = false;
  Json extensions = Json::array();  // as written
};

struct DifferingFile {
  std::string path;
  std::string state;
  bool own_change = false;
};

struct RungStatus {
  std::string name;
  std::string stack;
  std::string branch;
  std::string source;  // the rung that it is promoted from; empty for the first
  bool ready = false;
  // A pass reads no content repository. The store adds these.
  std::string drift;
  std::string message;
  std::string revision;
  std::optional<Time> observed_at;
  std::optional<Time> drifted_since;
  std::vector<DifferingFile> files;  // the first few
  std::size_t file_count = 0;
};

struct LadderStatus {
  std::string url;
  std::string path;
  bool reverse = false;
  std::vector<RungStatus> rungs;
  std::string note;  // the store's
};

// The object "status" of a request. What stackvend itself acts on has a member.
struct Details {
  Json shown = Json::object();                      // the kind's other fields
  std::map<std::string, HandoverStatus> handovers;  // by the token's logical name
  std::optional<ExpiryStatus> expiry;
  std::string stack_url;
  std::string parent;  // the ladder that it was expanded from
  std::optional<LadderStatus> ladder;
};

// How much of an accepted request's present spec has reached the cluster.
enum class Delivery { Unpublished, Unknown, Unapplied, Applied };

struct RequestStatus {
  Identity id;
  std::string uid;   // empty until it is first accepted, and without a ledger
  std::string path;  // its file in the requests repository
  std::string unit;  // manifests/<namespace>/<unit>
  Phase phase = Phase::Waiting;
  std::string reason;  // a stable code
  std::string message;
  Details details;
  DecommissionStatus decommission;
  std::vector<ChildStatus> children;
  std::vector<LeftBehind> left_behind;  // what stays in Grafana Cloud and the secret store after a removal
  Diagnostics diagnostics;
  // These are not part of its JSON.
  bool unseen = false;      // only the lack of a view of the cluster gives it this phase
  std::string spec_digest;  // of the last accepted spec
  Delivery delivery = Delivery::Unpublished;
  std::string closed_gate;  // the first that withholds a child
};

enum class EventType { Added, Changed, Rendered, Advanced, Removed };

// Why a request's files changed: it is new, its spec changed, its children changed for another cause (policy, an
// observation, the clock, a new version), its removal moved on, or its removal ended.
struct Event {
  EventType type = EventType::Rendered;
  Identity request;
  std::string summary;  // follows the request's name in the commit message; holds names, never free request text
};

inline std::string_view to_string(Phase phase) { return word_of(phase, kPhases); }
std::string_view to_string(ChildState state);
std::string_view to_string(ChildHealth health);
std::string_view to_string(Action::Type type);

// {file, line, column, severity, code, field, message, remedy, related: [{file, line, column, note}]}
Json as_json(const Diagnostic& diagnostic);
// An element of "requests" in `status -o json`: {kind, namespace, name, uid, path, unit, phase, reason, message,
// status, decommission, leftBehind, diagnostics, children: [{logicalName, group, kind, name, path, gate, state,
// health, detail, differsAt, outOfSync, expiresAt}]}
Json as_json(const RequestStatus& status);
// By logical name, the children that each gated child waits for. The page needs it, and the API does not give it.
Json awaited_children(const RequestStatus& status);

// The way back, for those who read the store. What is missing, or of another type, keeps its default. Details::shown
// gets all of the object "status" but a ladder's rungs and note.
Diagnostic diagnostic_in(const Json& json);
RequestStatus status_in(const Json& json, const Json& awaited = Json::object());

}  // namespace stackvend
