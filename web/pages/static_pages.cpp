#include "embedded/web_assets.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

std::string content_type_of(std::string_view name) {
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

}  // namespace

Response asset(const Call& call) {
  const auto found = embedded::web_assets().find(call.arguments.at(0));
  if (found == embedded::web_assets().end()) return not_found(call, "There is no such file.");
  return {.content_type = content_type_of(found->first), .body = std::string(found->second)};
}

Response not_found(const Call& call, std::string_view message) {
  Response response =
      plain_page(call.request, call.options, "not_found.html", {{"title", "Not found"}, {"message", message}});
  response.status = 404;
  return response;
}

Routes routes() {
  return {{"GET", "/", Guard::Token, overview},
          {"GET", "/requests/*/*/*", Guard::Token, request},
          {"GET", "/attention/*", Guard::Token, attention},
          {"GET", "/ladders", Guard::Token, ladders},
          {"GET", "/decommissions", Guard::Token, decommissions},
          {"GET", "/commits", Guard::Token, commits},
          {"GET", "/commits/*", Guard::Token, commit},
          {"GET", "/pulls", Guard::Token, pulls},
          {"GET", "/pulls/*", Guard::Token, pull},
          {"GET", "/drift", Guard::Token, drift},
          {"GET", "/inventory", Guard::Token, inventory},
          {"GET", "/access", Guard::Token, access},
          {"GET", "/assets/*", Guard::Token, asset}};
}

}  // namespace stackvend::web::pages
