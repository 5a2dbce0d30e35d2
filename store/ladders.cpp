#include <algorithm>
#include <format>
#include <limits>
#include <set>

#include "store/documents.hpp"
#include "store/ladder_documents.hpp"
#include "store/names.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

using Json = nlohmann::json;

constexpr std::string_view look_columns =
    "rung, branch, source_rung, revision, source_revision, drift, reason, message, difference";

template <class... Own>
void insert(Statement& statement, const RungLook& look, const Own&... own) {
  const auto difference = look.difference ? std::optional(to_text(as_json(*look.difference))) : std::nullopt;
  statement.run(own..., look.rung.name, look.rung.branch, look.rung.source_rung, look.revision, look.source_revision,
                to_string(look.drift), look.reason, look.message, difference);
}

RungLook read_look(Statement& row) {
  RungLook look{.rung = {.name = row.text(), .branch = row.text(), .source_rung = row.optional_text()},
                .revision = row.optional_text(),
                .source_revision = row.optional_text(),
                .drift = rung_drift_named(row.text()),
                .reason = row.text(),
                .message = row.text()};
  if (const auto difference = row.optional_text()) look.difference = difference_in(Json::parse(*difference));
  return look;
}

std::string basis_of(const Ladder& ladder) {
  Json basis = Json::array({ladder.url, ladder.path});
  for (const Rung& rung : ladder.rungs)
    basis.push_back(Json::array({rung.name, rung.branch, rung.source_rung.value_or("")}));
  return to_text(basis);
}

std::string drift_subject(const RequestId& ladder, const Rung& rung) {
  return std::format("{}/{}: {} against {}", ladder.namespace_, ladder.name, rung.name, rung.source_rung.value_or(""));
}

std::vector<Ladder> read_ladders(Database& database, const std::optional<std::string>& name) {
  Statement rows = database.prepare(
      "SELECT namespace, kind, name, phase, document FROM requests WHERE kind = ?1 AND (?2 IS NULL OR name = ?2) "
      "ORDER BY namespace, name");
  std::vector<Ladder> ladders;
  for (rows.bind(std::string_view(ladder_kind), name); rows.next_row();)
    if (auto ladder = ladder_in({.id = rows.request_id(), .phase = rows.text(), .document = rows.text()}))
      ladders.push_back(std::move(*ladder));
  return ladders;
}

void add_event_if_changed(Database& database, const RequestId& ladder, const RungLook& look, Time now) {
  Statement last = database.prepare(
      "SELECT revision, drift FROM ladder_events WHERE namespace = ? AND ladder = ? AND rung = ? "
      "ORDER BY sequence DESC LIMIT 1");
  std::optional<std::string> revision;
  std::optional<std::string> drift;
  if (last.bind(ladder.namespace_, ladder.name, look.rung.name).next_row()) {
    revision = last.optional_text();
    drift = last.text();
  }
  // A rung starts without a revision, so a first look that finds none is no change.
  if (revision == look.revision && (!drift || *drift == to_string(look.drift))) return;
  Statement event = database.prepare(
      std::format("INSERT INTO ladder_events (namespace, ladder, observed_at, previous_revision, previous_drift, {}) "
                  "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  look_columns));
  insert(event, look, ladder.namespace_, ladder.name, now, revision, drift);
}

// Unknown neither opens nor closes drift, so an outage does not reset its age.
void update_drift(Database& database, const RequestId& ladder, std::span<const RungLook> looks, Time now) {
  const std::vector<Drift> before = tables::open_drift(database, DriftKind::Ladder);
  std::vector<Drift> open = before;
  std::erase_if(open, [&](const Drift& drift) { return drift.request == ladder; });
  for (const RungLook& look : looks) {
    const std::string subject = drift_subject(ladder, look.rung);
    const bool was_open = std::ranges::find(before, subject, &Drift::subject) != before.end();
    if (look.drift == RungDrift::Drifted)
      open.push_back({DriftKind::Ladder, subject, look.message, ladder});
    else if (look.drift == RungDrift::Unknown && was_open)
      open.push_back({DriftKind::Ladder, subject, "Drifted when it was last seen. " + look.message, ladder});
  }
  if (!std::ranges::is_permutation(open, before)) tables::set_drift(database, DriftKind::Ladder, open, now);
}

}  // namespace

void tables::record_ladder_look(Database& database, const Ladder& ladder, std::span<const RungLook> looks, Time now) {
  const std::vector<Ladder> current = read_ladders(database, ladder.id.name);
  if (std::ranges::find(current, ladder) == current.end()) return;
  database.prepare("DELETE FROM ladder_rungs WHERE namespace = ? AND ladder = ?")
      .run(ladder.id.namespace_, ladder.id.name);
  Statement latest =
      database.prepare(std::format("INSERT INTO ladder_rungs (namespace, ladder, basis, observed_at, {}) "
                                   "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                   look_columns));
  for (const RungLook& look : looks) {
    insert(latest, look, ladder.id.namespace_, ladder.id.name, basis_of(ladder), now);
    add_event_if_changed(database, ladder.id, look, now);
  }
  update_drift(database, ladder.id, looks, now);
}

void tables::forget_removed_ladders(Database& database, Time now) {
  std::set<RequestId> kept;
  for (const Ladder& ladder : read_ladders(database, std::nullopt)) kept.insert(ladder.id);
  std::set<RequestId> removed;
  Statement rows = database.prepare("SELECT DISTINCT namespace, ?, ladder FROM ladder_rungs");
  for (rows.bind(std::string_view(ladder_kind)); rows.next_row();)
    if (const RequestId id = rows.request_id(); !kept.contains(id)) removed.insert(id);
  for (const RequestId& id : removed) {
    database.prepare("DELETE FROM ladder_rungs WHERE namespace = ? AND ladder = ?").run(id.namespace_, id.name);
    update_drift(database, id, {}, now);
  }
}

std::vector<Ladder> Snapshot::ladders() const { return read_ladders(*database_, std::nullopt); }

std::optional<std::vector<StoredRung>> Snapshot::rungs_of(const RequestRow& row) const {
  const std::optional<Ladder> ladder = ladder_in(row);
  if (!ladder) return std::nullopt;
  Statement rows = database_->prepare(std::format(
      "SELECT observed_at, {} FROM ladder_rungs WHERE namespace = ? AND ladder = ? AND basis = ?", look_columns));
  Statement since =
      database_->prepare("SELECT opened_at FROM drift WHERE kind = 'ladder' AND subject = ? AND closed_at IS NULL");
  std::vector<StoredRung> rungs;
  for (rows.bind(row.id.namespace_, row.id.name, basis_of(*ladder)); rows.next_row();) {
    StoredRung rung{.observed_at = rows.time(), .look = read_look(rows)};
    if (rung.look.drift == RungDrift::Drifted && since.bind(drift_subject(row.id, rung.look.rung)).next_row())
      rung.drifted_since = since.time();
    rungs.push_back(std::move(rung));
  }
  return rungs;
}

std::vector<StoredLadderEvent> Snapshot::ladder_events(const HistoryQuery& query) const {
  Statement rows = database_->prepare(
      std::format("SELECT sequence, namespace, ?8, ladder, observed_at, previous_revision, previous_drift, {} "
                  "FROM ladder_events WHERE sequence < ?1 AND (?2 IS NULL OR namespace = ?2) "
                  "  AND (?3 IS NULL OR ?8 = ?3 COLLATE NOCASE) AND (?4 IS NULL OR ladder = ?4) "
                  "  AND (?5 IS NULL OR observed_at >= ?5) AND (?6 IS NULL OR observed_at < ?6) "
                  "ORDER BY sequence DESC LIMIT ?7",
                  look_columns));
  rows.bind(query.before.value_or(std::numeric_limits<std::int64_t>::max()), query.requests.namespace_,
            query.requests.kind, query.requests.name, query.since, query.until, query.limit.value_or(-1),
            std::string_view(ladder_kind));
  std::vector<StoredLadderEvent> events;
  while (rows.next_row())
    events.push_back({.sequence = rows.integer(),
                      .ladder = rows.request_id(),
                      .observed_at = rows.time(),
                      .previous_revision = rows.optional_text(),
                      .previous_drift = rows.optional_text(),
                      .look = read_look(rows)});
  return events;
}

}  // namespace stackvend::store
