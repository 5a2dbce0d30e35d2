#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

std::string_view name_of(Channel channel) { return kChannels.at(static_cast<std::size_t>(channel)); }

}  // namespace

void tables::queue(Database& database, std::span<const Message> messages, Time now) {
  Statement put = database.prepare(
      "REPLACE INTO outbox (channel, subject, body, queued_at) "
      "VALUES (?1, ?2, ?3, coalesce((SELECT queued_at FROM outbox WHERE channel = ?1 AND subject = ?2), ?4))");
  for (const Message& message : messages) put.run(name_of(message.channel), message.subject, message.body, now);
}

void tables::save_bookmark(Database& database, const std::string& name, const std::string& value) {
  database.prepare("REPLACE INTO bookmarks VALUES (?, ?)").run(name, value);
}

void tables::forget_message(Database& database, std::int64_t sequence) {
  database.prepare("DELETE FROM outbox WHERE sequence = ?").run(sequence);
}

void tables::save_pull_request(Database& database, const PullRequest& pull) {
  database.prepare("REPLACE INTO pull_requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .run(pull.number, pull.title, pull.author, pull.url, pull.head, pull.basis, pull.passes, pull.summary,
           pull.planned_at, pull.comment, pull.plan);
}

void tables::forget_pull_request(Database& database, std::int64_t number) {
  database.prepare("DELETE FROM pull_requests WHERE number = ?").run(number);
}

std::optional<std::string> Snapshot::bookmark(const std::string& name) const {
  Statement row = database_->prepare("SELECT value FROM bookmarks WHERE name = ?");
  return row.bind(name).next_row() ? row.optional_text() : std::nullopt;
}

std::optional<Message> Snapshot::next_message(Channel channel, std::int64_t after) const {
  Statement row = database_->prepare(
      "SELECT subject, body, sequence, queued_at FROM outbox WHERE channel = ? AND sequence > ? ORDER BY sequence "
      "LIMIT 1");
  if (!row.bind(name_of(channel), after).next_row()) return std::nullopt;
  return Message{channel, row.text(), row.text(), row.integer(), row.time()};
}

Backlog Snapshot::backlog(Channel channel) const {
  Statement row = database_->prepare("SELECT count(*), min(queued_at) FROM outbox WHERE channel = ?");
  row.bind(name_of(channel)).next_row();
  return {row.integer(), row.optional_time()};
}

std::vector<PullRequest> Snapshot::pull_requests(std::optional<std::int64_t> number) const {
  Statement rows = database_->prepare(
      "SELECT number, title, author, url, head, basis, passes, summary, planned_at, iif(?1 IS NULL, '', comment), "
      "  iif(?1 IS NULL, '', plan) FROM pull_requests WHERE ?1 IS NULL OR number = ?1 ORDER BY number DESC");
  std::vector<PullRequest> found;
  for (rows.bind(number); rows.next_row();)
    found.push_back({rows.integer(), rows.text(), rows.text(), rows.text(), rows.text(), rows.text(), rows.flag(),
                     rows.text(), rows.time(), rows.text(), rows.text()});
  return found;
}

NewsPosition Snapshot::news_position() const {
  const auto newest = [&](const std::string& table) {
    return database_->integer("SELECT coalesce(max(sequence), 0) FROM " + table);
  };
  return {newest("phase_changes"), newest("decommission_events"), newest("drift"), newest("output_commits")};
}

std::vector<RequestPhase> Snapshot::phase_changes(std::int64_t after) const {
  Statement rows = database_->prepare(
      "SELECT namespace, kind, name, phase, reason, message, coalesce(previous_phase, '') FROM phase_changes "
      "WHERE sequence > ? ORDER BY sequence");
  std::vector<RequestPhase> found;
  for (rows.bind(after); rows.next_row();)
    found.push_back({rows.request_id(), rows.text(), rows.text(), rows.text(), rows.text()});
  return found;
}

std::vector<RequestPhase> Snapshot::phases_of(std::span<const RequestId> requests) const {
  Statement row = database_->prepare(
      "SELECT phase, reason, message FROM requests INDEXED BY requests_listing WHERE namespace = ? AND kind = ? AND "
      "name = ?");
  std::vector<RequestPhase> found;
  for (const RequestId& id : requests)
    if (row.bind(id).next_row()) found.push_back({id, row.text(), row.text(), row.text()});
  return found;
}

std::vector<OutputCommit> Snapshot::policy_carriers(std::int64_t after) const {
  Statement rows = database_->prepare(
      "SELECT id FROM output_commits WHERE sequence > ? "
      "  AND id IN (SELECT output_commit FROM source_commits WHERE policy_changed) ORDER BY sequence");
  std::vector<OutputCommit> found;
  for (rows.bind(after); rows.next_row();)
    if (auto commit = output_commit(rows.text())) found.push_back(*std::move(commit));
  return found;
}

}  // namespace stackvend::store
