#include <format>
#include <limits>

#include "store/documents.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

constexpr std::string_view common_columns =
    "namespace, kind, name, uid, happened_at, output_commit, source_commit, author, author_email, subject, merger, "
    "stack_id, stack_url, retention_class, released_in, released_by, type";
constexpr std::string_view stage_columns = "previous_stage, stage, evidence, left_behind";
constexpr std::string_view extension_columns = "extended_to, recorded_at, requested_by, reason";

Statement prepare_insert(Database& database, std::string_view own_columns) {
  return database.prepare(std::format(
      "INSERT INTO decommission_events ({}, {}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      common_columns, own_columns));
}

template <class... Own>
void insert(Statement& statement, const DecommissionEvent& event, std::string_view type, const Own&... own) {
  statement.run(event.request, event.uid, event.time, event.output_commit, event.source.commit, event.source.author,
                event.source.email, event.source.subject, event.source.merger, event.stack.id, event.stack.url,
                event.stack.retention_class, event.released_in, event.released_by, type, own...);
}

std::variant<StageChange, Extension> read_change(Statement& row) {
  const auto next = [&] { return row.optional_text().value_or(""); };
  const bool is_stage = row.text() == "stage";
  StageChange change{.previous_stage = next(), .stage = next(), .evidence = next()};
  const std::string left_behind = next();
  if (!is_stage)
    return Extension{.extended_to = next(), .recorded_at = next(), .requested_by = next(), .reason = next()};
  nlohmann::json::parse(left_behind).get_to(change.left_behind);
  return change;
}

StoredDecommissionEvent read_event(Statement& row) {
  const std::int64_t sequence = row.integer();
  DecommissionEvent event{.request = row.request_id(),
                          .uid = row.text(),
                          .time = row.time(),
                          .output_commit = row.text(),
                          .source = {row.text(), row.text(), row.text(), row.text(), row.text()},
                          .stack = {row.text(), row.text(), row.text()},
                          .released_in = row.text(),
                          .released_by = row.text()};
  event.change = read_change(row);
  return {sequence, std::move(event)};
}

}  // namespace

void tables::record_decommission_events(Database& database, std::span<const DecommissionEvent> events,
                                        const LedgerPosition& reached) {
  Statement stages = prepare_insert(database, stage_columns);
  Statement extensions = prepare_insert(database, extension_columns);
  for (const DecommissionEvent& event : events) {
    if (const auto* change = std::get_if<StageChange>(&event.change)) {
      insert(stages, event, "stage", change->previous_stage, change->stage, change->evidence,
             to_text(change->left_behind));
    } else {
      const auto& added = std::get<Extension>(event.change);
      insert(extensions, event, "extension", added.extended_to, added.recorded_at, added.requested_by, added.reason);
    }
  }
  database.prepare("REPLACE INTO ledger_position VALUES (1, ?, ?)").run(reached.output_commit, reached.committed_at);
}

std::optional<LedgerPosition> Snapshot::ledger_position() const {
  Statement row = database_->prepare("SELECT output_commit, committed_at FROM ledger_position");
  if (!row.next_row()) return std::nullopt;
  return LedgerPosition{.output_commit = row.text(), .committed_at = row.time()};
}

std::vector<StoredDecommissionEvent> Snapshot::decommission_events(const HistoryQuery& query) const {
  Statement rows =
      database_->prepare(std::format("SELECT sequence, {}, {}, {} FROM decommission_events "
                                     "WHERE sequence < ?1 AND (?2 IS NULL OR namespace = ?2) "
                                     "  AND (?3 IS NULL OR kind = ?3 COLLATE NOCASE) AND (?4 IS NULL OR name = ?4) "
                                     "  AND (?5 IS NULL OR happened_at >= ?5) AND (?6 IS NULL OR happened_at < ?6) "
                                     "ORDER BY sequence DESC LIMIT ?7",
                                     common_columns, stage_columns, extension_columns));
  rows.bind(query.before.value_or(std::numeric_limits<std::int64_t>::max()), query.requests.namespace_,
            query.requests.kind, query.requests.name, query.since, query.until, query.limit.value_or(-1));
  std::vector<StoredDecommissionEvent> events;
  while (rows.next_row()) events.push_back(read_event(rows));
  return events;
}

}  // namespace stackvend::store
