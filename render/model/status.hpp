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
  std::string detail;                     // what it waits for, or the condition that fails
  std::optional<std::string> differs_at;  // the first rendered field that the live object lacks
  bool out_of_sync = false;               // Synced=False
  bool is_token = false;
  std::optional<Time> expires_at;  // of a token, as observed
};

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
  Json details = Json::object();       // the kind's own status fields
  Json decommission = Json::object();  // has at least "stage"
  std::vector<ChildStatus> children;
  std::vector<LeftBehind> left_behind;  // what stays in Grafana Cloud and the secret store after a removal
  Diagnostics diagnostics;
  // These three are not part of its JSON.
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
  std::string summary;  // one line for the commit message; holds names, never free request text
};

std::string_view to_string(Phase phase);
std::string_view to_string(ChildState state);
std::string_view to_string(ChildHealth health);

// {file, line, column, severity, code, field, message, remedy, related: [{file, line, column, note}]}
Json as_json(const Diagnostic& diagnostic);
// An element of "requests" in `status -o json`: {kind, namespace, name, uid, path, unit, phase, reason, message,
// status, decommission, leftBehind, diagnostics, children: [{logicalName, group, kind, name, path, gate, state,
// health, detail, differsAt, outOfSync, expiresAt}]}
Json as_json(const RequestStatus& status);

}  // namespace stackvend
