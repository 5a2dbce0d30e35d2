#include <set>

#include "store/names.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {

std::vector<Drift> tables::open_drift(Database& database, DriftKind kind) {
  Statement rows = database.prepare(
      "SELECT subject, detail, request_namespace, request_kind, request_name FROM drift "
      "WHERE kind = ? AND closed_at IS NULL");
  std::vector<Drift> open;
  for (rows.bind(to_string(kind)); rows.next_row();)
    open.push_back(
        {.kind = kind, .subject = rows.text(), .detail = rows.text(), .request = rows.optional_request_id()});
  return open;
}

void tables::set_drift(Database& database, DriftKind kind, std::span<const Drift> open, Time now) {
  std::set<std::string> ended;
  for (const Drift& drift : open_drift(database, kind)) ended.insert(drift.subject);
  Statement upsert = database.prepare(
      "INSERT INTO drift (kind, subject, detail, request_namespace, request_kind, request_name, opened_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, subject) WHERE closed_at IS NULL "
      "DO UPDATE SET detail = excluded.detail WHERE detail != excluded.detail");
  for (const Drift& drift : open) {
    upsert.run(to_string(kind), drift.subject, drift.detail, drift.request, now);
    ended.erase(drift.subject);
  }
  Statement close =
      database.prepare("UPDATE drift SET closed_at = ? WHERE kind = ? AND subject = ? AND closed_at IS NULL");
  for (const std::string& subject : ended) close.run(now, to_string(kind), subject);
}

std::vector<StoredDrift> Snapshot::drift(const DriftQuery& query) const {
  Statement rows = database_->prepare(
      "SELECT kind, subject, detail, request_namespace, request_kind, request_name, opened_at, closed_at "
      "FROM drift WHERE NOT ? OR closed_at IS NULL ORDER BY sequence DESC LIMIT ?");
  std::vector<StoredDrift> found;
  for (rows.bind(query.only_open, query.limit); rows.next_row();) {
    found.push_back({.drift = {.kind = drift_kind_named(rows.text()),
                               .subject = rows.text(),
                               .detail = rows.text(),
                               .request = rows.optional_request_id()},
                     .opened_at = rows.time(),
                     .closed_at = rows.optional_time()});
  }
  return found;
}

}  // namespace stackvend::store
