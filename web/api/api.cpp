#include "web/api/api.hpp"
#include "embedded/api_description.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "web/api/webhook.hpp"
#include "web/http/long_body.hpp"

namespace stackvend::web::api {

Response with_etag(const Request& request, Response response) {
  if (response.status != 200) return response;
  const std::string quoted = '"' + sha256_hex(join(response.packed_start, "") + response.body).substr(0, 32) + '"';
  // Weak, because it also stands for the compressed body.
  response.headers["ETag"] = "W/" + quoted;
  response.headers["Cache-Control"] = "private, no-cache";
  // No tag holds a quote, so this finds it anywhere in a list, weak or not.
  const std::string_view held = request.header("if-none-match");
  if (held != "*" && held.find(quoted) == std::string_view::npos) return response;
  return {.status = 304, .headers = std::move(response.headers)};
}

namespace {

Response text_response(int status, const std::string& line) {
  return {.status = status, .content_type = "text/plain; charset=utf-8", .body = line + "\n"};
}

Response status(const Call& call) {
  const store::Snapshot snapshot = call.store.read();
  Response response = json_response(200, "");
  store::write_status_document(snapshot, current_summary(snapshot, call.options.vitals()), {},
                               [&](std::string_view part) { append_to_body(response, part); });
  return response;
}

Response request(const Call& call) {
  const auto found = call.store.read().request(call.request_id());
  if (!found) return error_response(404, "NotFound", "No request has this namespace, kind and name.");
  return json_response(200, store::request_document(*found));
}

Response description(const Call& /*call*/) {
  return {.content_type = "application/yaml", .body = std::string(embedded::api_description().at("openapi.yaml"))};
}

Response scrape(const Call& call) {
  const Options& options = call.options;
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = metrics::text(call.store.read(), options.vitals(), options.version, options.clock())};
}

std::optional<std::string> why_not_ready(const Call& call) {
  if (call.options.not_ready) return call.options.not_ready();
  if (!call.store.read().summary().decided_at) return "no pass has finished yet";
  return std::nullopt;
}

Response healthz(const Call& /*call*/) { return text_response(200, "ok"); }

Response readyz(const Call& call) {
  const auto reason = why_not_ready(call);
  return reason ? text_response(503, *reason) : text_response(200, "ok");
}

template <Response (*handler)(const Call&)>
Response tagged(const Call& call) {
  return with_etag(call.request, handler(call));
}

}  // namespace

// The body is never parsed. History comes from Git, so every event of every host means the same: fetch now.
Response webhook(const Call& call) {
  const Options& options = call.options;
  const Delivery delivery = judge_delivery(call.request, value_of(options.webhook_secret), options.clock());
  if (delivery != Delivery::Authentic) {
    const std::string cause = delivery == Delivery::Stale
                                  ? "the signed time is over five minutes off; if this is no replay, check the clocks"
                                  : "no signature or token matches the secret";
    if (options.on_problem) options.on_problem("refused a webhook delivery: " + cause);
    return error_response(401, "Unauthorized", "The delivery is refused: " + cause + ".");
  }
  if (options.on_webhook) options.on_webhook();
  return json_response(202, R"({"accepted":true})");
}

Routes routes() {
  return {{"GET", "/api/v1/status", Guard::Token, tagged<status>},
          {"GET", "/api/v1/requests", Guard::Token, tagged<requests>},
          {"GET", "/api/v1/requests/*/*/*", Guard::Token, tagged<request>},
          {"GET", "/api/v1/commits", Guard::Token, tagged<commits>},
          {"GET", "/api/v1/drift", Guard::Token, tagged<drift>},
          {"GET", "/api/v1/decommissions", Guard::Token, tagged<decommissions>},
          {"GET", "/api/v1/ladders", Guard::Token, tagged<ladders>},
          {"GET", "/api/v1/ladders/history", Guard::Token, tagged<ladder_history>},
          {"GET", "/api/v1/pulls", Guard::Token, tagged<pulls>},
          {"GET", "/api/v1/inventory", Guard::Token, tagged<inventory>},
          {"GET", "/api/v1/access", Guard::Token, tagged<access>},
          {"GET", "/api/v1/openapi.yaml", Guard::Token, tagged<description>},
          {"GET", "/metrics", Guard::Token, scrape},
          {"GET", "/healthz", Guard::None, healthz},
          {"GET", "/readyz", Guard::None, readyz}};
}

}  // namespace stackvend::web::api
