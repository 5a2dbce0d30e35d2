#include "store/names.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

std::vector<std::string> read_notices(Database& database, std::string_view type) {
  std::vector<std::string> bodies;
  Statement rows = database.prepare("SELECT body FROM notices WHERE type = ? ORDER BY position");
  for (rows.bind(type); rows.next_row();) bodies.push_back(rows.text());
  return bodies;
}

// False if they were stored already.
bool save_notices(Database& database, std::string_view type, const std::vector<std::string>& bodies) {
  if (read_notices(database, type) == bodies) return false;
  database.prepare("DELETE FROM notices WHERE type = ?").run(type);
  Statement insert = database.prepare("INSERT INTO notices (type, position, body) VALUES (?, ?, ?)");
  std::int64_t position = 0;
  for (const std::string& body : bodies) insert.run(type, position++, body);
  return true;
}

StoredHealth read_health(Database& database, std::string_view component) {
  Statement row = database.prepare("SELECT state, message, last_ok_at, since FROM health WHERE component = ?");
  if (!row.bind(component).next_row()) return {};
  return {.health = {.state = health_state_named(row.text()), .message = row.text(), .last_ok_at = row.optional_time()},
          .since = row.time()};
}

std::map<std::string, std::int64_t> count_phases(Database& database) {
  std::map<std::string, std::int64_t> counts;
  Statement rows = database.prepare("SELECT phase, count(*) FROM requests GROUP BY phase");
  while (rows.next_row()) counts.insert({rows.text(), rows.integer()});
  return counts;
}

}  // namespace

void tables::save_summary(Database& database, const Status& status, bool requests_changed, Time now) {
  const bool holds_changed = save_notices(database, "hold", status.holds);
  const bool diagnostics_changed = save_notices(database, "diagnostic", status.diagnostics);
  database
      .prepare(
          "REPLACE INTO status (only_row, decided_at, source_branch, source_commit, output_branch, output_commit, "
          "pacing) "
          "SELECT 1, ?1, ?2, ?3, ?4, ?5, ?7 WHERE ?6 OR NOT EXISTS (SELECT 1 FROM status "
          "  WHERE (source_branch, source_commit, output_branch, output_commit, pacing) = (?2, ?3, ?4, ?5, ?7))")
      .run(now, status.source_branch, status.source_commit, status.output_branch, status.output_commit,
           requests_changed || holds_changed || diagnostics_changed, status.pacing);
}

void tables::save_health(Database& database, std::string_view component, const Health& health, Time now) {
  database
      .prepare(
          "INSERT INTO health (component, state, message, since, last_ok_at) VALUES (?, ?, ?, ?, ?) "
          "ON CONFLICT (component) DO UPDATE SET state = excluded.state, message = excluded.message, "
          "  since = iif(state = excluded.state, since, excluded.since), "
          "  last_ok_at = coalesce(excluded.last_ok_at, last_ok_at)")
      .run(component, to_string(health.state), health.message, now, health.last_ok_at);
}

Summary Snapshot::summary() const {
  Summary summary{.holds = read_notices(*database_, "hold"),
                  .diagnostics = read_notices(*database_, "diagnostic"),
                  .git = read_health(*database_, "git"),
                  .cluster = read_health(*database_, "cluster"),
                  .phases = count_phases(*database_)};
  for (const char* channel : kChannels)
    if (StoredHealth stored = read_health(*database_, channel);
        stored.since && stored.health.state != HealthState::NotConfigured)
      summary.channels.emplace(channel, std::move(stored));
  Statement row = database_->prepare(
      "SELECT decided_at, source_branch, source_commit, output_branch, output_commit, pacing FROM status");
  if (row.next_row()) {
    summary.decided_at = row.time();
    summary.source_branch = row.text();
    summary.source_commit = row.text();
    summary.output_branch = row.text();
    summary.output_commit = row.text();
    summary.pacing = row.text();
  }
  return summary;
}

}  // namespace stackvend::store
