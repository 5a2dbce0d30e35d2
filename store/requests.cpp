#include <format>
#include <sstream>
#include <stdexcept>

#include "store/documents.hpp"
#include "store/names.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

const std::string& columns() {
  static const std::string all =
      std::format("namespace, kind, name, phase, reason, message, path, document, {}, stale_since",
                  tables::phase_since("requests"));
  return all;
}

constexpr std::string_view matching =
    "requests INDEXED BY requests_listing "
    "WHERE (?1 IS NULL OR phase = ?1) AND (?2 IS NULL OR namespace = ?2) "
    "  AND (?3 IS NULL OR kind = ?3 COLLATE NOCASE) AND (?4 IS NULL OR name = ?4) "
    "  AND (?5 IS NULL OR NOT EXISTS (SELECT 1 FROM json_each(?5) AS word WHERE instr(lower("
    "    namespace || '/' || name || ' ' || kind || ' ' || requests.path || ' ' || reason || ' ' || message), "
    "    lower(word.value)) = 0))";

// As a JSON array; empty if there are none.
std::optional<std::string> words_of(const std::string& search) {
  nlohmann::json words = nlohmann::json::array();
  std::istringstream stream(search);
  for (std::string word; stream >> word;) words.push_back(word);
  return words.empty() ? std::nullopt : std::optional(to_text(words));
}

template <class... More>
Statement& bind_matching(Statement& statement, const RequestQuery& query, const More&... more) {
  return statement.bind(query.phase, query.requests.namespace_, query.requests.kind, query.requests.name,
                        words_of(query.search), more...);
}

std::string ordering(const RequestQuery& query) {
  const std::string_view forwards = query.descending ? "DESC" : "ASC";
  switch (query.order) {
    case RequestOrder::Attention:
      return std::format(
          "CASE phase WHEN 'Refused' THEN 0 WHEN 'Degraded' THEN 1 WHEN 'Ready' THEN 3 WHEN 'Removed' THEN 4 "
          "ELSE 2 END {0}, namespace {0}, name {0}, kind {0}",
          forwards);
    case RequestOrder::Name:
      return std::format("name {0}, namespace {0}, kind {0}", forwards);
    case RequestOrder::Namespace:
      return std::format("namespace {0}, name {0}, kind {0}", forwards);
    case RequestOrder::Age:
      return std::format("-phase_since {0}, namespace {0}, name {0}, kind {0}", forwards);
    case RequestOrder::Identity:
      break;
  }
  return std::format("kind {0}, namespace {0}, name {0}", forwards);
}

Statement prepare_milestones(Database& database) {
  return database.prepare(
      "SELECT milestone, reached, since FROM milestones WHERE namespace = ? AND kind = ? AND name = ? AND known");
}

StoredRequest read_request(Statement& row, Statement& milestones) {
  StoredRequest request{.row = {.id = row.request_id(),
                                .phase = row.text(),
                                .reason = row.text(),
                                .message = row.text(),
                                .path = row.text(),
                                .document = row.text()},
                        .phase_since = row.time(),
                        .stale_since = row.optional_time()};
  for (milestones.bind(request.row.id); milestones.next_row();) {
    const std::string name = milestones.text();
    const Milestone milestone{milestones.flag() ? Reached::Yes : Reached::No, milestones.time()};
    for (const auto& [known_as, member] : milestone_names<Milestone>)
      if (name == known_as) request.milestones.*member = milestone;
  }
  return request;
}

std::vector<std::string> distinct(Database& database, std::string_view column) {
  Statement rows = database.prepare(std::format("SELECT DISTINCT {0} FROM requests ORDER BY {0}", column));
  std::vector<std::string> values;
  while (rows.next_row()) values.push_back(rows.text());
  return values;
}

}  // namespace

// A new database first sees a removal that ended long ago, and the output branch says when.
std::string tables::phase_since(std::string_view table) {
  return std::format(
      "iif(phase != 'Removed', phase_since, coalesce(("
      "  SELECT max(committed_at) FROM output_changes AS ended JOIN output_commits ON sequence = output_sequence "
      "  WHERE (ended.namespace, ended.kind, ended.name, ended.type) = ({0}.namespace, {0}.kind, {0}.name, 'Removed')"
      "), phase_since))",
      table);
}

std::vector<StoredRequest> Snapshot::requests(const RequestQuery& query) const {
  if (query.after && (query.order != RequestOrder::Identity || query.descending))
    throw std::logic_error("a cursor needs ascending Identity order");
  // The page is chosen from an index first, so that only its own documents are read and sorted.
  Statement rows = database_->prepare(
      std::format("SELECT {0} FROM requests WHERE rowid IN ("
                  "  SELECT rowid FROM {1} AND (?6 IS NULL OR (kind, namespace, name) > (?7, ?6, ?8)) "
                  "  ORDER BY {2} LIMIT ?9 OFFSET ?10) "
                  "ORDER BY {2}",
                  columns(), matching, ordering(query)));
  Statement milestones = prepare_milestones(*database_);
  std::vector<StoredRequest> found;
  bind_matching(rows, query, query.after, query.limit.value_or(-1), query.offset);
  while (rows.next_row()) found.push_back(read_request(rows, milestones));
  for (StoredRequest& request : found) request.rungs = rungs_of(request.row);
  return found;
}

void Snapshot::for_each_request(RequestQuery query, const std::function<void(const StoredRequest&)>& visit) const {
  constexpr std::int64_t kAtOnce = 500;
  query.limit = kAtOnce;
  for (bool more = true; more;) {
    const std::vector<StoredRequest> some = requests(query);
    std::ranges::for_each(some, visit);
    more = std::ssize(some) == kAtOnce;
    if (more) query.after = some.back().row.id;
  }
}

std::int64_t Snapshot::count_requests(const RequestQuery& query) const {
  Statement count = database_->prepare(std::format("SELECT count(*) FROM {}", matching));
  bind_matching(count, query).next_row();
  return count.integer();
}

std::vector<std::string> Snapshot::kinds() const { return distinct(*database_, "kind"); }

std::vector<std::string> Snapshot::namespaces() const { return distinct(*database_, "namespace"); }

std::optional<StoredRequest> Snapshot::request(const RequestId& id) const {
  Statement row = database_->prepare(
      std::format("SELECT {} FROM requests WHERE namespace = ?1 AND kind = ?2 COLLATE NOCASE AND name = ?3 "
                  "ORDER BY kind != ?2",
                  columns()));
  if (!row.bind(id).next_row()) return std::nullopt;
  Statement milestones = prepare_milestones(*database_);
  StoredRequest request = read_request(row, milestones);
  request.rungs = rungs_of(request.row);
  return request;
}

}  // namespace stackvend::store
