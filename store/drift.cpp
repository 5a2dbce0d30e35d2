#include <format>
#include <limits>
#include <map>

#include "store/names.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

Unapplied read_unapplied(Database& database) {
  Unapplied unapplied;
  Statement rows = database.prepare("SELECT subject, since FROM unapplied_children");
  while (rows.next_row()) unapplied.insert({rows.text(), rows.time()});
  return unapplied;
}

}  // namespace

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
  std::map<std::string, Drift> ended;
  for (const Drift& drift : open_drift(database, kind)) ended.emplace(drift.subject, drift);
  Statement upsert = database.prepare(
      "INSERT INTO drift (kind, subject, detail, request_namespace, request_kind, request_name, opened_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, subject) WHERE closed_at IS NULL "
      "DO UPDATE SET detail = excluded.detail, request_namespace = excluded.request_namespace, "
      "  request_kind = excluded.request_kind, request_name = excluded.request_name");
  for (const Drift& drift : open) {
    const auto stored = ended.extract(drift.subject);
    if (!stored || stored.mapped() != drift)
      upsert.run(to_string(kind), drift.subject, drift.detail, drift.request, now);
  }
  Statement close =
      database.prepare("UPDATE drift SET closed_at = ? WHERE kind = ? AND subject = ? AND closed_at IS NULL");
  for (const auto& [subject, drift] : ended) close.run(now, to_string(kind), subject);
}

void tables::set_unapplied(Database& database, const Unapplied& unapplied) {
  const Unapplied stored = read_unapplied(database);
  Statement drop = database.prepare("DELETE FROM unapplied_children WHERE subject = ?");
  for (const auto& [subject, since] : stored)
    if (!unapplied.contains(subject)) drop.run(subject);
  Statement put = database.prepare("REPLACE INTO unapplied_children (subject, since) VALUES (?, ?)");
  for (const auto& [subject, since] : unapplied)
    if (const auto found = stored.find(subject); found == stored.end() || found->second != since)
      put.run(subject, since);
}

Unapplied Snapshot::unapplied() const { return read_unapplied(*database_); }

void tables::set_stray_kinds(Database& database, std::span<const ObjectType> types) {
  database.execute("DELETE FROM stray_kinds");
  Statement insert = database.prepare("INSERT INTO stray_kinds (api_group, version, kind, plural) VALUES (?, ?, ?, ?)");
  for (const ObjectType& type : types) insert.run(type.group, type.version, type.kind, type.plural);
}

std::vector<ObjectType> Snapshot::stray_kinds() const {
  Statement rows = database_->prepare("SELECT api_group, version, kind, plural FROM stray_kinds");
  std::vector<ObjectType> types;
  while (rows.next_row()) types.push_back({rows.text(), rows.text(), rows.text(), rows.text()});
  return types;
}

std::vector<StoredDrift> Snapshot::drift(const DriftQuery& query) const {
  // Spelt out, so that open drift is found by its index among years of closed drift.
  const std::string_view state = !query.open ? "TRUE" : *query.open ? "closed_at IS NULL" : "closed_at IS NOT NULL";
  Statement rows = database_->prepare(std::format(
      "SELECT sequence, kind, subject, detail, request_namespace, request_kind, request_name, opened_at, closed_at "
      "FROM drift WHERE {} AND sequence < ?1 AND (?2 IS NULL OR request_namespace = ?2) "
      "  AND (?3 IS NULL OR request_kind = ?3 COLLATE NOCASE) AND (?4 IS NULL OR request_name = ?4) "
      "  AND (?5 IS NULL OR closed_at IS NULL OR closed_at >= ?5) AND (?6 IS NULL OR opened_at < ?6) "
      "  AND (?7 IS NULL OR kind = ?7) "
      "ORDER BY sequence DESC LIMIT ?8",
      state));
  rows.bind(query.before.value_or(std::numeric_limits<std::int64_t>::max()), query.requests.namespace_,
            query.requests.kind, query.requests.name, query.since, query.until,
            query.kind ? std::optional(to_string(*query.kind)) : std::nullopt, query.limit.value_or(-1));
  std::vector<StoredDrift> found;
  while (rows.next_row()) {
    found.push_back({.sequence = rows.integer(),
                     .drift = {.kind = drift_kind_named(rows.text()),
                               .subject = rows.text(),
                               .detail = rows.text(),
                               .request = rows.optional_request_id()},
                     .opened_at = rows.time(),
                     .closed_at = rows.optional_time()});
  }
  return found;
}

std::map<DriftKind, std::int64_t> Snapshot::open_drift_counts() const {
  Statement count = database_->prepare("SELECT count(*) FROM drift WHERE kind = ? AND closed_at IS NULL");
  std::map<DriftKind, std::int64_t> counts;
  for (const DriftKind kind :
       {DriftKind::Unapplied, DriftKind::Provider, DriftKind::Stray, DriftKind::Branch, DriftKind::Ladder}) {
    count.bind(to_string(kind)).next_row();
    counts[kind] = count.integer();
  }
  return counts;
}

}  // namespace stackvend::store
