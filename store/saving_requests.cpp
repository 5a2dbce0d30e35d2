#include <format>
#include <functional>
#include <map>

#include "store/documents.hpp"
#include "store/names.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

constexpr std::string_view is_request = "namespace = ?1 AND kind = ?2 AND name = ?3";

// std::hash may differ between builds, which costs one rewrite of each row and nothing else.
std::int64_t digest_of(const RequestRow& row) {
  std::uint64_t digest = 0;
  const auto mix = [&](std::uint64_t part) { digest = digest * 1099511628211U + part; };
  const auto mix_time = [&](std::optional<Time> time) { mix(time.value_or(Time()).time_since_epoch().count()); };
  for (const std::string* part :
       {&row.phase, &row.reason, &row.message, &row.path, &row.document, &row.spec_digest, &row.gate, &row.stage})
    mix(std::hash<std::string>{}(*part));
  for (const auto& [name, member] : milestone_names<Reached>) mix(static_cast<std::uint64_t>(row.reached.*member));
  mix_time(row.deadline);
  mix(row.unseen ? 1 : 0);
  for (const Token& token : row.tokens) {
    mix(std::hash<std::string>{}(token.name));
    mix_time(token.expires_at);
    mix(std::hash<std::optional<std::string>>{}(token.handover_step));
    mix_time(token.handover_since);
  }
  return static_cast<std::int64_t>(digest);
}

std::map<RequestId, std::int64_t> stored_digests(Database& database, const Status& status) {
  std::map<RequestId, std::int64_t> digests;
  if (status.gone) {
    Statement one = database.prepare(std::format("SELECT digest FROM requests WHERE {}", is_request));
    const auto add = [&](const RequestId& id) {
      for (one.bind(id); one.next_row();) digests[id] = one.integer();
    };
    std::ranges::for_each(*status.gone, add);
    std::ranges::for_each(status.requests, add, &RequestRow::id);
    return digests;
  }
  Statement rows = database.prepare("SELECT namespace, kind, name, digest FROM requests");
  while (rows.next_row()) digests.insert({rows.request_id(), rows.integer()});
  return digests;
}

// Writes one request's rows in each table.
class RequestWriter {
 public:
  RequestWriter(Database& database, Time now) : database_(database), now_(now) {}

  void write(RequestRow row, std::int64_t digest) {
    const bool edited = !same_spec_.bind(row.id, row.spec_digest).next_row();
    const std::optional<Time> stale_since = row.unseen && !edited ? keep_last_known(row) : std::nullopt;
    request_.run(row.id, row.phase, row.reason, row.message, row.path, digest, row.spec_digest, row.gate, row.stage,
                 row.deadline, row.document, now_, stale_since);
    write_milestones(row, edited);
    write_tokens(row);
    note_phase(row);
  }

 private:
  // Gives the row the phase that was last seen, if one was, and says since when that is stale.
  std::optional<Time> keep_last_known(RequestRow& row) {
    if (!last_known_.bind(row.id).next_row()) return std::nullopt;
    row.phase = last_known_.text();
    row.reason = last_known_.text();
    row.message = last_known_.text();
    const std::optional<Time> since = last_known_.optional_time();
    if (!since) row.message.insert(0, "Stale, as the cluster cannot be read. Last known: ");
    nlohmann::json document = nlohmann::json::parse(row.document);
    document.update({{"phase", row.phase}, {"reason", row.reason}, {"message", row.message}});
    row.document = to_text(document);
    return since.value_or(now_);
  }

  void write_milestones(const RequestRow& row, bool edited) {
    // The wait for Argo CD begins with the publication, not with the wait at a gate before it.
    const bool just_published = row.reached.published == Reached::Yes && !was_published_.bind(row.id).next_row();
    for (const auto& [name, member] : milestone_names<Reached>) {
      const Reached reached = row.reached.*member;
      const auto known = reached == Reached::Unknown ? std::nullopt : std::optional(reached == Reached::Yes);
      milestone_.run(row.id, name, known, now_, edited || (just_published && member == &Milestones<Reached>::applied));
    }
  }

  void write_tokens(const RequestRow& row) {
    nlohmann::json names = nlohmann::json::array();
    for (const Token& token : row.tokens) {
      names.push_back(token.name);
      if (token.expires_at) token_.run(row.id, token.name, *token.expires_at);
      handover_.run(row.id, token.name, token.handover_step, token.handover_since);
    }
    drop_other_tokens_.run(row.id, to_text(names));
  }

  // A lapse in our own view is no event in a request's life, and would add two rows for each in the fleet.
  void note_phase(const RequestRow& row) {
    std::optional<std::string> previous;
    if (last_phase_.bind(row.id).next_row()) {
      previous = last_phase_.text();
      if (row.reason == "ClusterUnknown" && row.phase == "Progressing" && *previous != "Refused") return;
      const bool has_cause = row.phase == "Refused" || row.phase == "Degraded";
      if (previous == row.phase && (!has_cause || last_phase_.text() == row.reason)) return;
    }
    // It was removed before this database began.
    if (!previous && row.phase == "Removed") return;
    phase_change_.run(row.id, now_, previous, row.phase, row.reason, row.message);
  }

  Statement about_request(std::string_view before, std::string_view after) {
    return database_.prepare(std::format("{} WHERE {} {}", before, is_request, after));
  }

  Database& database_;
  Time now_;
  Statement same_spec_ = about_request("SELECT 1 FROM requests", "AND spec_digest = ?4");
  Statement last_known_ = about_request(
      "SELECT phase, reason, message, stale_since FROM requests",
      "AND phase IN ('Ready', 'Degraded', 'Progressing') AND reason NOT IN ('ClusterUnknown', 'NotPublished')");
  Statement was_published_ = about_request("SELECT 1 FROM milestones", "AND milestone = 'published' AND reached");
  Statement last_phase_ = about_request("SELECT phase, reason FROM phase_changes", "ORDER BY sequence DESC LIMIT 1");
  Statement drop_other_tokens_ =
      about_request("DELETE FROM tokens", "AND token NOT IN (SELECT value FROM json_each(?4))");
  Statement token_ =
      database_.prepare("REPLACE INTO tokens (namespace, kind, name, token, expires_at) VALUES (?, ?, ?, ?, ?)");
  Statement handover_ = about_request("UPDATE tokens SET handover_step = ?5, handover_since = ?6", "AND token = ?4");
  Statement phase_change_ = database_.prepare(
      "INSERT INTO phase_changes (namespace, kind, name, changed_at, previous_phase, phase, reason, message) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  Statement request_ = database_.prepare(
      "INSERT INTO requests (namespace, kind, name, phase, reason, message, path, digest, spec_digest, gate, stage, "
      "  deadline, document, phase_since, gate_since, stale_since) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?14, ?15) "
      "ON CONFLICT (namespace, kind, name) DO UPDATE SET phase = ?4, reason = ?5, message = ?6, path = ?7, "
      "  digest = ?8, spec_digest = ?9, gate = ?10, stage = ?11, document = ?13, stale_since = ?15, "
      "  deadline = iif(?4 = 'Refused', coalesce(?12, deadline), ?12), "
      "  phase_since = iif(phase = ?4, phase_since, ?14), gate_since = iif(gate = ?10, gate_since, ?14)");
  Statement milestone_ = database_.prepare(
      "INSERT INTO milestones (namespace, kind, name, milestone, reached, since, known) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?5 IS NOT NULL) "
      "ON CONFLICT (namespace, kind, name, milestone) DO UPDATE SET known = ?5 IS NOT NULL, "
      "  since = iif(?7 OR coalesce(?5, reached) IS NOT reached, ?6, since), "
      "  reached = iif(?7, ?5, coalesce(?5, reached))");
};

}  // namespace

std::size_t tables::save_requests(Database& database, const Status& status, Time now) {
  std::map<RequestId, std::int64_t> unlisted = stored_digests(database, status);
  RequestWriter writer(database, now);
  std::size_t written = 0;
  for (std::size_t index = 0; index < status.requests.size(); ++index) {
    RequestRow row = status.requests[index];
    if (status.document_of) row.document = status.document_of(index);
    const std::int64_t digest = digest_of(row);
    const auto stored = unlisted.extract(row.id);
    if (stored && stored.mapped() == digest) continue;
    writer.write(std::move(row), digest);
    ++written;
  }
  Statement drop = database.prepare(std::format("DELETE FROM requests WHERE {}", is_request));
  for (const auto& entry : unlisted) drop.run(entry.first);
  return written + unlisted.size();
}

}  // namespace stackvend::store
