#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/records.hpp"

// What a Snapshot can be asked. A part that is not set matches everything. `until` is exclusive, and `before` is the
// sequence number of the previous page's last row.
namespace stackvend::store {

struct RequestFilter {
  std::optional<std::string> namespace_;
  std::optional<std::string> kind;  // in any case
  std::optional<std::string> name;
};

struct HistoryQuery {
  RequestFilter requests;
  std::optional<Time> since;
  std::optional<Time> until;
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> limit;
};

enum class RequestOrder {
  Identity,   // kind, namespace, name
  Attention,  // Refused, Degraded, those under way, Ready, Removed
  Name,
  Namespace,
  Age,  // the latest to change its phase comes first
};

struct RequestQuery {
  std::optional<std::string> phase;
  RequestFilter requests;
  // Words, in any case. Each must be part of the name, namespace, kind, file, reason or message.
  std::string search;
  RequestOrder order = RequestOrder::Identity;
  bool descending = false;
  // The previous page's last request, which need not exist any more. Only for ascending Identity order.
  std::optional<RequestId> after;
  std::int64_t offset = 0;
  std::optional<std::int64_t> limit;
};

struct CommitQuery {
  // Only those that added, changed or removed it, or changed it through the policy. For a stack, also those of its
  // dependants and its ladder.
  std::optional<RequestId> request;
  RequestFilter requests;     // or any that matches this
  std::optional<Time> since;  // by the committer's date
  std::optional<Time> until;
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> limit = 50;
  std::optional<std::string> id;
  std::optional<std::string> hash;  // the start of its ID, or of that of an output commit that names it
};

struct DriftQuery {
  std::optional<DriftKind> kind;
  std::optional<bool> open;  // false: only closed drift
  RequestFilter requests;
  std::optional<Time> since;  // drift that was open at any moment from `since` to `until`
  std::optional<Time> until;
  std::optional<std::int64_t> before;
  std::optional<std::int64_t> limit = 50;
};

inline RequestFilter only(const RequestId& id) { return {id.namespace_, id.kind, id.name}; }

}  // namespace stackvend::store
