#include "web/api/api.hpp"

#include "render/base/text.hpp"
#include "render/model/status.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"
#include "web/api/parameters.hpp"
#include "web/http/roster.hpp"

namespace stackvend::web::api {
namespace {

using Json = nlohmann::json;

constexpr auto kDriftKinds = std::to_array<std::string_view>({"unapplied", "provider", "stray", "branch", "ladder"});
constexpr auto kDriftStates = std::to_array<std::string_view>({"open", "closed"});

// A cursor names a row, not a position, so a walk neither skips nor repeats one when others come and go.
std::string cursor_of(const store::StoredRequest& request) { return cursor_after(request.row.id); }
std::string cursor_of(const auto& event) { return std::to_string(event.sequence); }

std::string item_of(const store::Snapshot& /*snapshot*/, const store::StoredRequest& request) {
  return store::request_document(request);
}
std::string item_of(const store::Snapshot& /*snapshot*/, const auto& row) {
  return store::to_text(store::as_json(row));
}

// Reads the limit, so it comes after every other parameter.
template <class Query, class Row>
Response page(const Call& call, Parameters& given, Query query,
              std::vector<Row> (store::Snapshot::*read)(const Query&) const,
              std::string (*item)(const store::Snapshot&, const Row&) = item_of) {
  const std::int64_t limit = given.limit();
  if (auto refusal = given.refusal()) return *std::move(refusal);

  query.limit = limit + 1;  // the one more tells whether another page follows
  const store::Snapshot snapshot = call.store.read();
  std::vector<Row> rows = (snapshot.*read)(query);
  Json next;
  if (std::ssize(rows) > limit) {
    rows.pop_back();
    next = cursor_of(rows.back());
  }
  std::string reply = R"({"items":[)";
  for (const Row& row : rows) reply.append(&row == rows.data() ? "" : ",").append(item(snapshot, row));
  reply += R"(],"next":)" + store::to_text(next) + "}";
  return json_response(200, std::move(reply));
}

std::string ladder_item(const store::Snapshot& snapshot, const store::StoredRequest& ladder) {
  constexpr std::int64_t kRecentEvents = 20;
  const store::RequestId& id = ladder.row.id;
  Json item = {{"kind", id.kind}, {"namespace", id.namespace_}, {"name", id.name}, {"phase", ladder.row.phase}};
  item["rungs"] = item["history"] = Json::array();
  if (ladder.rungs) item.update(store::as_json(ladder).at("status"));
  for (const auto& event : snapshot.ladder_events({.requests = store::only(id), .limit = kRecentEvents}))
    item["history"].push_back(store::as_json(event));
  return store::to_text(item);
}

store::RequestFilter ladder_filter(Parameters& given) {
  return {.namespace_ = given.text("namespace"), .kind = store::ladder_kind, .name = given.text("name")};
}

template <class Query>
Query history_query(Parameters& given, const store::RequestFilter& requests) {
  return {.requests = requests,
          .since = given.time("since"),
          .until = given.time("until"),
          .before = given.sequence_cursor()};
}

}  // namespace

Response requests(const Call& call) {
  Parameters given(call.request);
  const store::RequestQuery query{.phase = given.one_of("phase", kPhases),
                                  .requests = given.requests(),
                                  .search = given.text("q").value_or(""),
                                  .after = given.request_cursor()};
  return page(call, given, query, &store::Snapshot::requests);
}

Response commits(const Call& call) {
  Parameters given(call.request);
  auto query = history_query<store::CommitQuery>(given, given.requests());
  if (const auto hash = given.text("commit")) query.hash = lower_case(*hash);
  return page(call, given, query, &store::Snapshot::commits);
}

Response drift(const Call& call) {
  Parameters given(call.request);
  auto query = history_query<store::DriftQuery>(
      given, {.namespace_ = given.text("namespace"), .kind = given.text("requestKind"), .name = given.text("name")});
  if (const auto kind = given.one_of("kind", kDriftKinds)) query.kind = store::find_drift_kind(*kind);
  if (const auto state = given.one_of("state", kDriftStates)) query.open = *state == "open";
  return page(call, given, query, &store::Snapshot::drift);
}

Response decommissions(const Call& call) {
  Parameters given(call.request);
  return page(call, given, history_query<store::HistoryQuery>(given, given.requests()),
              &store::Snapshot::decommission_events);
}

Response ladders(const Call& call) {
  Parameters given(call.request);
  const store::RequestQuery query{.requests = ladder_filter(given), .after = given.request_cursor()};
  return page(call, given, query, &store::Snapshot::requests, ladder_item);
}

Response pulls(const Call& call) {
  if (auto refusal = Parameters(call.request).refusal()) return *std::move(refusal);
  Json reply = {{"items", Json::array()}, {"next", nullptr}};
  for (const store::PullRequest& pull : call.store.read().pull_requests())
    reply["items"].push_back(store::as_json(pull));
  return json_response(200, store::to_text(reply));
}

Response inventory(const Call& call) {
  Parameters given(call.request);
  const std::optional<std::string> label = given.text("label");
  if (auto refusal = given.refusal()) return *std::move(refusal);
  Json reply = {{"items", Json::array()}, {"next", nullptr}};
  for (const roster::Stack& stack : published_stacks(call.options, call.store.read(), label))
    reply["items"].push_back(as_json(stack));
  return json_response(200, store::to_text(reply));
}

Response access(const Call& call) {
  Parameters given(call.request);
  const roster::Question question{given.text("user"), given.text("stack")};
  const std::optional<Time> at = given.time("at");
  if (auto refusal = given.refusal()) return *std::move(refusal);
  Json reply = as_json(published_access(call.options, call.store.read(), question, at));
  reply["next"] = nullptr;
  return json_response(200, store::to_text(reply));
}

Response ladder_history(const Call& call) {
  Parameters given(call.request);
  return page(call, given, history_query<store::HistoryQuery>(given, ladder_filter(given)),
              &store::Snapshot::ladder_events);
}

}  // namespace stackvend::web::api
