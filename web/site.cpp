#include "web/site.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <stdexcept>

#include "render/base/url.hpp"
#include "web/api/api.hpp"
#include "web/http/credentials.hpp"
#include "web/pages/pages.hpp"

namespace stackvend::web {
namespace {

// The segments that stand where the pattern has a *, if the rest is equal.
std::optional<std::vector<std::string>> match(std::string_view pattern, const std::vector<std::string>& path) {
  const std::vector<std::string> parts = split(pattern.substr(1), '/');
  if (parts.size() != path.size()) return std::nullopt;
  std::vector<std::string> arguments;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (parts[at] == "*") {
      arguments.push_back(path[at]);
    } else if (parts[at] != path[at]) {
      return std::nullopt;
    }
  }
  return arguments;
}

Response unauthorized() {
  Response response =
      error_response(401, "Unauthorized", "Send the API token as a Bearer token, or as the password of any user.");
  response.headers["WWW-Authenticate"] = R"(Basic realm="stackvend", charset="UTF-8")";
  return response;
}

bool is_local_name(std::string_view header, const std::string& only_host) {
  if (header.empty() || header.starts_with('[')) return true;
  const std::string host = lower_case(header.substr(0, header.find(':')));
  in_addr address{};
  return host == "localhost" || host.ends_with(".localhost") || host == lower_case(only_host) ||
         inet_pton(AF_INET, host.c_str(), &address) == 1;
}

Response method_not_allowed(std::string_view allowed) {
  Response response = error_response(405, "MethodNotAllowed", "This route does not take that method.");
  response.headers["Allow"] = allowed == "GET" ? "GET, HEAD" : allowed;
  return response;
}

Response not_found(const Call& call) {
  const bool for_people =
      !call.options.webhook_only && call.request.method == "GET" && call.request.path.front() != "api";
  if (for_people) return pages::not_found(call, "There is no page at this address.");
  return error_response(404, "NotFound", "There is no such route.");
}

// Relative, as every link is.
Response redirect_without_slash(const Request& bare) {
  std::string location = "../" + percent_encode(bare.path.back());
  char separator = '?';
  for (const auto& [name, value] : bare.query)
    location += std::exchange(separator, '&') + percent_encode(name) + "=" + percent_encode(value);
  return {.status = 308, .content_type = "text/plain", .headers = {{"Location", location}}};
}

Response with_safety_headers(Response response) {
  response.headers.insert({{"Content-Security-Policy",
                            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                            "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Referrer-Policy", "no-referrer"},
                           {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace

Site::Site(const store::Store& store, Options options)
    : store_(store), options_(std::move(options)), routes_(api::routes()) {
  std::ranges::copy(pages::routes(), std::back_inserter(routes_));
  if (options_.webhook_only) std::erase_if(routes_, [](const Route& route) { return route.guard != Guard::None; });
  if (options_.webhook_secret) routes_.push_back({"POST", "/webhook", Guard::None, api::webhook});
}

bool Site::reads_body(const Request& request) const {
  const Route* route = find_route(request);
  return route != nullptr && route->method == "POST" && request.method == "POST";
}

Response Site::answer(const Request& request) const {
  try {
    return with_safety_headers(dispatch(request));
  } catch (const std::exception& failure) {
    if (options_.on_problem) options_.on_problem(std::string("could not answer an HTTP request: ") + failure.what());
    return with_safety_headers(error_response(500, "InternalError", "The daemon's log has the cause."));
  }
}

const Route* Site::find_route(const Request& request) const {
  const auto found =
      std::ranges::find_if(routes_, [&](const Route& route) { return match(route.pattern, request.path).has_value(); });
  return found == routes_.end() ? nullptr : &*found;
}

bool Site::holds_token(const Request& request) const {
  if (!options_.api_token) return true;
  const std::string token = value_of(options_.api_token);
  return has_bearer_token(request, token) || has_basic_password(request, token);
}

Response Site::dispatch(const Request& request) const {
  const Route* route = find_route(request);
  const bool open = route != nullptr && route->guard == Guard::None;
  if (!open && !holds_token(request)) return unauthorized();
  if (!open && options_.only_host && !is_local_name(request.header("host"), *options_.only_host))
    return error_response(421, "UnknownHost",
                          "Use localhost or an address. Behind a proxy, pass --behind-auth-proxy or --api-token-file.");
  if (request.path.size() > 1 && request.path.back().empty()) {
    Request bare = request;
    bare.path.pop_back();
    if (!bare.path.back().empty() && find_route(bare) != nullptr) return redirect_without_slash(bare);
  }
  if (route == nullptr) return not_found({request, {}, store_, options_});

  const bool head_of_get = request.method == "HEAD" && route->method == "GET";
  if (request.method != route->method && !head_of_get) return method_not_allowed(route->method);
  return route->handler({request, *match(route->pattern, request.path), store_, options_});
}

}  // namespace stackvend::web
