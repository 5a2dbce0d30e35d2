#include <format>
#include <nlohmann/json.hpp>

#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

// Joins `entry`, the event in which the request entered its stage. A kind that is never armed has none.
constexpr std::string_view requests_in_stages =
    "requests AS request INDEXED BY requests_in_stages LEFT JOIN decommission_events AS entry ON entry.sequence = ("
    "  SELECT max(sequence) FROM decommission_events "
    "  WHERE name = request.name AND namespace = request.namespace AND kind = request.kind AND stage = request.stage) "
    "WHERE request.stage != 'None'";

std::string request_stage_columns() {
  return std::format(
      "request.namespace, request.kind, request.name, request.stage, coalesce(happened_at, {}) AS entered_at",
      tables::phase_since("request"));
}

}  // namespace

std::vector<TokenExpiry> Snapshot::token_expiries(std::optional<Time> before) const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, token, expires_at, handover_step, handover_since FROM tokens WHERE expires_at < ? "
      "ORDER BY expires_at, namespace, kind, name, token");
  std::vector<TokenExpiry> found;
  for (rows.bind(before.value_or(Time::max())); rows.next_row();)
    found.push_back({rows.request_id(), rows.text(), rows.time(), rows.optional_text(), rows.optional_time()});
  return found;
}

std::vector<SandboxDeadline> Snapshot::sandbox_deadlines(std::optional<Time> before) const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, deadline FROM requests WHERE deadline < ? ORDER BY deadline, namespace, name");
  std::vector<SandboxDeadline> found;
  for (rows.bind(before.value_or(Time::max())); rows.next_row();) found.push_back({rows.request_id(), rows.time()});
  return found;
}

std::vector<ClosedGate> Snapshot::closed_gates(Time before) const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, gate, message, gate_since FROM requests WHERE gate != '' AND gate_since < ? "
      "ORDER BY gate_since, namespace, name, kind");
  std::vector<ClosedGate> found;
  for (rows.bind(before); rows.next_row();) found.push_back({rows.request_id(), rows.text(), rows.text(), rows.time()});
  return found;
}

std::vector<ClosedGate> Snapshot::slow_requests(Time before) const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, message, max(phase_since, gate_since) AS since FROM requests "
      "WHERE phase = 'Progressing' AND gate = '' AND reason != 'ClusterUnknown' AND since < ? "
      "ORDER BY since, namespace, name, kind");
  std::vector<ClosedGate> found;
  for (rows.bind(before); rows.next_row();) found.push_back({rows.request_id(), "", rows.text(), rows.time()});
  return found;
}

std::vector<OpenDecommission> Snapshot::held_removals() const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, stage, phase_since, message FROM requests "
      "WHERE phase = 'Removing' AND stage = 'None' ORDER BY phase_since, namespace, name, kind");
  std::vector<OpenDecommission> found;
  while (rows.next_row()) found.push_back({rows.request_id(), rows.text(), rows.time(), rows.text()});
  return found;
}

std::vector<OpenDecommission> Snapshot::open_decommissions() const {
  Statement rows = database_->prepare(
      std::format("SELECT {}, coalesce(json_extract(document, '$.decommission.next'), message), "
                  "  json_extract(document, '$.decommission.blockedBy') "
                  "FROM {} AND request.stage NOT IN ('Deleted', 'Orphaned') ORDER BY entered_at, 1, 3, 2",
                  request_stage_columns(), requests_in_stages));
  std::vector<OpenDecommission> found;
  while (rows.next_row()) found.push_back({rows.request_id(), rows.text(), rows.time(), rows.text(), rows.text()});
  return found;
}

std::vector<Orphan> Snapshot::orphans() const {
  Statement rows = database_->prepare(
      std::format("SELECT {}, stack_id, stack_url, retention_class, json_extract(document, '$.leftBehind') "
                  "FROM {} AND request.stage IN ('Deleted', 'Orphaned') "
                  "  AND json_array_length(document, '$.leftBehind') > 0 ORDER BY entered_at DESC, 1, 3, 2",
                  request_stage_columns(), requests_in_stages));
  std::vector<Orphan> found;
  while (rows.next_row())
    found.push_back({.request = rows.request_id(),
                     .stage = rows.text(),
                     .since = rows.time(),
                     .stack = {rows.text(), rows.text(), rows.text()},
                     .left_behind = nlohmann::json::parse(rows.text()).get<std::vector<std::string>>()});
  return found;
}

}  // namespace stackvend::store
