#include <limits>

#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

void insert_changes(Statement& insert, std::int64_t sequence, std::string_view change,
                    const std::vector<RequestId>& requests) {
  for (const RequestId& request : requests) insert.run(sequence, change, request);
}

std::vector<RequestId> read_changes(Statement& select, std::int64_t sequence, std::string_view change) {
  std::vector<RequestId> requests;
  for (select.bind(sequence, change); select.next_row();) requests.push_back(select.request_id());
  return requests;
}

StoredCommit read_commit(Statement& row, Statement& changes) {
  const std::int64_t sequence = row.integer();
  return {.sequence = sequence,
          .commit = {.id = row.text(),
                     .author = row.text(),
                     .subject = row.text(),
                     .committed_at = row.time(),
                     .added = read_changes(changes, sequence, "added"),
                     .changed = read_changes(changes, sequence, "changed"),
                     .removed = read_changes(changes, sequence, "removed"),
                     .policy_changed = row.flag(),
                     .forced = row.flag(),
                     .signer = row.text(),
                     .unverified = row.text(),
                     .merger = row.text()},
          .seen_at = row.time(),
          .decided = row.flag(),
          .output_commit = row.optional_text(),
          .dropped = row.flag()};
}

}  // namespace

void tables::record_source_commits(Database& database, std::span<const SourceCommit> commits, Time now) {
  Statement insert = database.prepare(
      "INSERT INTO source_commits (id, author, subject, committed_at, seen_at, policy_changed, forced, signer, "
      "unverified, merger) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING");
  Statement insert_change = database.prepare(
      "INSERT INTO source_changes (source_sequence, change, namespace, kind, name) VALUES (?, ?, ?, ?, ?) "
      "ON CONFLICT DO NOTHING");
  Statement insert_stack = database.prepare("INSERT INTO source_stacks VALUES (?, ?, ?, ?)");
  for (const SourceCommit& commit : commits) {
    if (insert.run(commit.id, commit.author, commit.subject, commit.committed_at, now, commit.policy_changed,
                   commit.forced, commit.signer, commit.unverified, commit.merger) == 0) {
      database.prepare("UPDATE source_commits SET forced = forced OR ?, dropped = 0 WHERE id = ?")
          .run(commit.forced, commit.id);
      continue;
    }
    const std::int64_t sequence = database.integer("SELECT last_insert_rowid()");
    insert_changes(insert_change, sequence, "added", commit.added);
    insert_changes(insert_change, sequence, "changed", commit.changed);
    insert_changes(insert_change, sequence, "removed", commit.removed);
    for (const RequestId& stack : commit.stacks) insert_stack.run(sequence, stack);
  }
  if (!commits.empty()) database.prepare("REPLACE INTO source_head VALUES (1, ?)").run(commits.back().id);
}

void tables::mark_dropped(Database& database, std::span<const std::string> commits) {
  database.execute("UPDATE source_commits SET dropped = 0 WHERE dropped");
  Statement mark = database.prepare("UPDATE source_commits SET dropped = 1 WHERE id = ?");
  for (const std::string& id : commits) mark.run(id);
}

void tables::record_output_commit(Database& database, const OutputCommit& commit) {
  Statement insert = database.prepare(
      "INSERT INTO output_commits (id, source_commit, subject, committed_at) VALUES (?, ?, ?, ?) "
      "ON CONFLICT (id) DO NOTHING");
  if (insert.run(commit.id, commit.source_commit, commit.subject, commit.committed_at) == 0) return;

  const std::int64_t sequence = database.integer("SELECT last_insert_rowid()");
  Statement insert_change = database.prepare(
      "INSERT INTO output_changes (output_sequence, namespace, kind, name, type, summary) VALUES (?, ?, ?, ?, ?, ?)");
  for (const OutputChange& change : commit.changes) {
    insert_change.run(sequence, change.request, change.type, change.summary);
  }
  mark_decided(database, commit.source_commit, commit.id);
}

void tables::mark_decided(Database& database, const std::string& source_commit,
                          const std::optional<std::string>& carrier) {
  database
      .prepare(
          "UPDATE source_commits SET decided = 1, output_commit = ? "
          "WHERE decided = 0 AND sequence <= (SELECT sequence FROM source_commits WHERE id = ?)")
      .run(carrier, source_commit);
}

std::optional<std::string> Snapshot::source_head() const {
  Statement row = database_->prepare("SELECT id FROM source_head");
  return row.next_row() ? row.optional_text() : std::nullopt;
}

std::vector<StoredCommit> Snapshot::commits(const CommitQuery& query) const {
  Statement rows = database_->prepare(
      "SELECT sequence, id, author, subject, committed_at, policy_changed, forced, signer, unverified, merger, "
      "  seen_at, decided, output_commit, dropped "
      "FROM source_commits WHERE sequence < ?1 AND (coalesce(?2, ?3, ?4) IS NULL OR sequence IN ("
      "  SELECT source_sequence FROM ("
      "    SELECT source_sequence, namespace, kind, name FROM source_changes "
      "    UNION ALL SELECT source_sequence, namespace, kind, name FROM source_stacks WHERE ?4 IS NOT NULL "
      "    UNION ALL SELECT edits.sequence, namespace, kind, name FROM source_commits AS edits "
      "      JOIN output_commits AS carriers ON carriers.id = edits.output_commit "
      "      JOIN output_changes ON output_sequence = carriers.sequence "
      "      WHERE policy_changed AND type IN ('Rendered', 'Advanced') AND ?4 IS NOT NULL"
      "  ) WHERE (?2 IS NULL OR namespace = ?2) "
      "    AND (?3 IS NULL OR kind = ?3 COLLATE NOCASE) AND (?4 IS NULL OR name = ?4))) "
      "  AND (?5 IS NULL OR committed_at >= ?5) AND (?6 IS NULL OR committed_at < ?6) "
      "  AND (?9 IS NULL OR id BETWEEN ?9 AND ?9 || 'g' "
      "    OR id IN (SELECT source_commit FROM output_commits WHERE id BETWEEN ?9 AND ?9 || 'g')) "
      "  AND (?8 IS NULL OR id = ?8) ORDER BY sequence DESC LIMIT ?7");
  Statement changes = database_->prepare(
      "SELECT namespace, kind, name FROM source_changes WHERE source_sequence = ? AND change = ? "
      "ORDER BY namespace, kind, name");
  const RequestFilter filter = query.request ? only(*query.request) : query.requests;
  rows.bind(query.before.value_or(std::numeric_limits<std::int64_t>::max()), filter.namespace_, filter.kind,
            filter.name, query.since, query.until, query.limit.value_or(-1), query.id, query.hash);
  std::vector<StoredCommit> commits;
  while (rows.next_row()) commits.push_back(read_commit(rows, changes));
  return commits;
}

std::vector<std::string> Snapshot::output_commits_of(const StoredCommit& source) const {
  Statement rows =
      database_->prepare("SELECT id FROM output_commits WHERE source_commit = ? OR id = ? ORDER BY sequence");
  std::vector<std::string> ids;
  for (rows.bind(source.commit.id, source.output_commit); rows.next_row();) ids.push_back(rows.text());
  return ids;
}

std::optional<OutputCommit> Snapshot::output_commit(const std::string& id) const {
  Statement row =
      database_->prepare("SELECT sequence, source_commit, subject, committed_at FROM output_commits WHERE id = ?");
  if (!row.bind(id).next_row()) return std::nullopt;
  const std::int64_t sequence = row.integer();
  OutputCommit commit{.id = id, .source_commit = row.text(), .subject = row.text(), .committed_at = row.time()};

  Statement changes = database_->prepare(
      "SELECT namespace, kind, name, type, summary FROM output_changes WHERE output_sequence = ? ORDER BY rowid");
  for (changes.bind(sequence); changes.next_row();) {
    commit.changes.push_back({.request = changes.request_id(), .type = changes.text(), .summary = changes.text()});
  }
  return commit;
}

}  // namespace stackvend::store
