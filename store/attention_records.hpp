#pragma once

#include <string>
#include <vector>

#include "store/records.hpp"

// The rows of the lists that say what needs attention.
namespace stackvend::store {

// As last seen: it outlasts a lapse in the view of the cluster.
struct TokenExpiry {
  RequestId request;
  std::string token;  // the child's logical name
  Time expires_at;
  std::optional<std::string> handover_step;
  std::optional<Time> handover_since;
};

struct SandboxDeadline {
  RequestId request;
  Time expires_at;
};

struct OpenDecommission {
  RequestId request;
  std::string stage;  // Armed, DeletionReady, ClaimsCleared, Deleting or Orphaning
  Time since;
  std::string next;        // the next step; for a kind that is never armed, its status message
  std::string blocked_by;  // may be empty
};

// A request that is removed, and left something in Grafana Cloud or the secret store.
struct Orphan {
  RequestId request;
  std::string stage;  // Orphaned or Deleted
  Time since;
  StackFacts stack;
  std::vector<std::string> left_behind;
};

struct ClosedGate {
  RequestId request;
  std::string gate;
  std::string message;  // the request's, which says what it waits for
  Time since;
};

}  // namespace stackvend::store
