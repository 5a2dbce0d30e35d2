#include "web/api.hpp"

#include <limits>

#include "store/documents.hpp"
#include "web/webhook.hpp"

namespace stackvend::web::api {
namespace {

using Json = nlohmann::json;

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

// `read` gives at most `limit` rows that lie before a sequence number, newest first.
template <class Read>
Response paged(const Call& call, const Read& read) {
  constexpr std::int64_t newest = std::numeric_limits<std::int64_t>::max();
  const auto limit = call.request.number("limit", 50, 500);
  if (!limit) return error_response(400, "BadParameter", "limit must be a whole number from 1 to 500.");
  const auto cursor = call.request.number("cursor", newest, newest);
  if (!cursor) return error_response(400, "BadParameter", "cursor must be the value of next in an earlier reply.");
  return list_response(read(*cursor, *limit + 1), *limit);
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

}  // namespace stackvend::web::api
