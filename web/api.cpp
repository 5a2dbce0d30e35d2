#include "web/api.hpp"

#include <limits>

#include "store/documents.hpp"
#include "web/webhook.hpp"

namespace stackvend::web::api {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t highest_cursor = std::numeric_limits<std::int64_t>::max();

Response text_response(int status, const std::string& line) {
  return {.status = status, .content_type = "text/plain; charset=utf-8", .body = line + "\n"};
}

// `rows` holds one more than the limit when another page follows.
template <class Row>
Response list_response(std::vector<Row> rows, std::int64_t limit) {
  Json page = {{"items", Json::array()}, {"next", nullptr}};
  if (std::ssize(rows) > limit) {
    rows.pop_back();
    page["next"] = std::to_string(rows.back().sequence);
  }
  for (const Row& row : rows) page["items"].push_back(store::as_json(row));
  return json_response(200, store::to_text(page));
}

// `reply` takes the cursor, which is `first` on the first page, and the limit.
template <class Reply>
Response with_paging(const Call& call, std::int64_t first, const Reply& reply) {
  const auto limit = call.request.number("limit", 50, 500);
  if (!limit) return error_response(400, "BadParameter", "limit must be a whole number from 1 to 500.");
  const auto cursor = call.request.number("cursor", first, highest_cursor);
  if (!cursor) return error_response(400, "BadParameter", "cursor must be the value of next in an earlier reply.");
  return reply(*cursor, *limit);
}

// `read` gives at most `limit` rows that lie before a sequence number, newest first.
template <class Read>
Response paged(const Call& call, const Read& read) {
  return with_paging(call, highest_cursor, [&](std::int64_t cursor, std::int64_t limit) {
    return list_response(read(cursor, limit + 1), limit);
  });
}

Json ladder_json(const store::Snapshot& snapshot, const store::StoredRequest& ladder) {
  constexpr std::int64_t recent_events = 20;
  const store::RequestId& id = ladder.row.id;
  Json item = {{"kind", id.kind}, {"namespace", id.namespace_}, {"name", id.name}, {"phase", ladder.row.phase}};
  item["rungs"] = item["history"] = Json::array();
  if (ladder.rungs) item.update(store::as_json(ladder).at("status"));
  for (const auto& event :
       snapshot.ladder_events({.requests = {.namespace_ = id.namespace_, .name = id.name}, .limit = recent_events}))
    item["history"].push_back(store::as_json(event));
  return item;
}

store::RequestFilter ladder_filter(const Call& call) {
  return {call.request.parameter("namespace"), store::ladder_kind, call.request.parameter("name")};
}

std::optional<std::string> why_not_ready(const Call& call) {
  if (call.options.not_ready) return call.options.not_ready();
  if (!call.store.read().summary().decided_at) return "no pass has finished yet";
  return std::nullopt;
}

}  // namespace

Response status(const Call& call) { return json_response(200, store::status_document(call.store.read())); }

Response request(const Call& call) {
  const auto found = call.store.read().request(call.request_id());
  if (!found) return error_response(404, "NotFound", "No request has this namespace, kind and name.");
  return json_response(200, store::to_text(store::as_json(*found)));
}

Response commits(const Call& call) {
  return paged(call, [&](std::int64_t before, std::int64_t limit) {
    return call.store.read().commits({.before = before, .limit = limit});
  });
}

Response decommissions(const Call& call) {
  const store::RequestFilter filter{call.request.parameter("namespace"), call.request.parameter("kind"),
                                    call.request.parameter("name")};
  return paged(call, [&](std::int64_t before, std::int64_t limit) {
    return call.store.read().decommission_events({.requests = filter, .before = before, .limit = limit});
  });
}

// The cursor is a position in the list, from 1.
Response ladders(const Call& call) {
  return with_paging(call, 1, [&](std::int64_t cursor, std::int64_t limit) {
    const store::Snapshot snapshot = call.store.read();
    auto rows = snapshot.requests({.requests = ladder_filter(call), .offset = cursor - 1, .limit = limit + 1});
    Json page = {{"items", Json::array()}, {"next", nullptr}};
    if (std::ssize(rows) > limit) {
      rows.pop_back();
      page["next"] = std::to_string(cursor + limit);
    }
    for (const store::StoredRequest& row : rows) page["items"].push_back(ladder_json(snapshot, row));
    return json_response(200, store::to_text(page));
  });
}

Response ladder_history(const Call& call) {
  return paged(call, [&](std::int64_t before, std::int64_t limit) {
    return call.store.read().ladder_events({.requests = ladder_filter(call), .before = before, .limit = limit});
  });
}

Response healthz(const Call& /*call*/) { return text_response(200, "ok"); }

Response readyz(const Call& call) {
  const auto reason = why_not_ready(call);
  return reason ? text_response(503, *reason) : text_response(200, "ok");
}

// The body is never parsed. History comes from Git, so every event of every host means the same: fetch now.
Response webhook(const Call& call) {
  const Options& options = call.options;
  if (!is_authentic_delivery(call.request, options.webhook_secret.value())) {
    if (options.on_problem) options.on_problem("refused a webhook delivery: no signature or token matches the secret");
    return error_response(401, "Unauthorized", "No signature or token matches the webhook secret.");
  }
  if (options.on_webhook) options.on_webhook();
  return json_response(202, R"({"accepted":true})");
}

Routes routes() {
  return {{"GET", "/api/v1/status", Guard::Token, status},
          {"GET", "/api/v1/requests/*/*/*", Guard::Token, request},
          {"GET", "/api/v1/commits", Guard::Token, commits},
          {"GET", "/api/v1/decommissions", Guard::Token, decommissions},
          {"GET", "/api/v1/ladders", Guard::Token, ladders},
          {"GET", "/api/v1/ladders/history", Guard::Token, ladder_history},
          {"GET", "/healthz", Guard::None, healthz},
          {"GET", "/readyz", Guard::None, readyz}};
}

}  // namespace stackvend::web::api
