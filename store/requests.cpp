#include <format>
#include <functional>
#include <map>

#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

constexpr std::string_view columns = "namespace, kind, name, phase, reason, message, path, document, phase_since";

// std::hash may differ between builds, which costs one rewrite of each row and nothing else.
std::int64_t digest_of(const RequestRow& row) {
  std::uint64_t digest = 0;
  for (const std::string* part : {&row.phase, &row.reason, &row.message, &row.path, &row.document}) {
    digest = digest * 1099511628211U + std::hash<std::string>{}(*part);
  }
  return static_cast<std::int64_t>(digest);
}

std::map<RequestId, std::int64_t> stored_digests(Database& database) {
  std::map<RequestId, std::int64_t> digests;
  Statement rows = database.prepare("SELECT namespace, kind, name, digest FROM requests");
  while (rows.next_row()) digests.insert({rows.request_id(), rows.integer()});
  return digests;
}

StoredRequest read_request(Statement& row) {
  return {.row = {.id = row.request_id(),
                  .phase = row.text(),
                  .reason = row.text(),
                  .message = row.text(),
                  .path = row.text(),
                  .document = row.text()},
          .phase_since = row.time()};
}

std::string_view ordering(RequestOrder order) {
  if (order == RequestOrder::Identity) return "kind, namespace, name";
  return "CASE phase WHEN 'Refused' THEN 0 WHEN 'Degraded' THEN 1 WHEN 'Ready' THEN 3 WHEN 'Removed' THEN 4 ELSE 2 END,"
         " namespace, name, kind";
}

}  // namespace

std::size_t tables::save_requests(Database& database, std::span<const RequestRow> requests, Time now) {
  std::map<RequestId, std::int64_t> unlisted = stored_digests(database);
  Statement upsert = database.prepare(
      std::format("INSERT INTO requests ({}, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                  "ON CONFLICT (namespace, kind, name) DO UPDATE SET phase = excluded.phase, reason = excluded.reason, "
                  "  message = excluded.message, path = excluded.path, document = excluded.document, "
                  "  digest = excluded.digest, "
                  "  phase_since = iif(phase = excluded.phase, phase_since, excluded.phase_since)",
                  columns));
  std::size_t written = 0;
  for (const RequestRow& row : requests) {
    const std::int64_t digest = digest_of(row);
    const auto stored = unlisted.extract(row.id);
    if (stored && stored.mapped() == digest) continue;
    upsert.run(row.id, row.phase, row.reason, row.message, row.path, row.document, now, digest);
    ++written;
  }
  Statement drop = database.prepare("DELETE FROM requests WHERE namespace = ? AND kind = ? AND name = ?");
  for (const auto& entry : unlisted) drop.run(entry.first);
  return written + unlisted.size();
}

std::vector<StoredRequest> Snapshot::requests(const RequestQuery& query) const {
  // The page is chosen from an index first, so that only its own documents are read and sorted.
  Statement rows = database_->prepare(
      std::format("SELECT {0} FROM requests WHERE rowid IN ("
                  "  SELECT rowid FROM requests WHERE (?1 IS NULL OR phase = ?1) AND (?4 IS NULL OR namespace = ?4) "
                  "    AND (?5 IS NULL OR kind = ?5 COLLATE NOCASE) AND (?6 IS NULL OR name = ?6) "
                  "  ORDER BY {1} LIMIT ?2 OFFSET ?3) "
                  "ORDER BY {1}",
                  columns, ordering(query.order)));
  std::vector<StoredRequest> found;
  rows.bind(query.phase, query.limit.value_or(-1), query.offset, query.requests.namespace_, query.requests.kind,
            query.requests.name);
  while (rows.next_row()) found.push_back(read_request(rows));
  for (StoredRequest& request : found) request.rungs = rungs_of(request.row);
  return found;
}

std::optional<StoredRequest> Snapshot::request(const RequestId& id) const {
  Statement row = database_->prepare(
      std::format("SELECT {} FROM requests WHERE namespace = ?1 AND kind = ?2 COLLATE NOCASE AND name = ?3 "
                  "ORDER BY kind != ?2",
                  columns));
  if (!row.bind(id).next_row()) return std::nullopt;
  StoredRequest request = read_request(row);
  request.rungs = rungs_of(request.row);
  return request;
}

}  // namespace stackvend::store
