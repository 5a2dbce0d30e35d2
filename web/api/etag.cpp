#include "web/api/etag.hpp"

#include "render/base/hash.hpp"

namespace stackvend::web::api {

Response with_etag(const Request& request, Response response) {
  if (response.status != 200) return response;
  const std::string quoted = '"' + sha256_hex(response.body).substr(0, 32) + '"';
  // Weak, because it also stands for the compressed body.
  response.headers["ETag"] = "W/" + quoted;
  response.headers["Cache-Control"] = "private, no-cache";
  // No tag holds a quote, so this finds it anywhere in a list, weak or not.
  const std::string_view held = request.header("if-none-match");
  if (held != "*" && held.find(quoted) == std::string_view::npos) return response;
  return {.status = 304, .headers = std::move(response.headers)};
}

}  // namespace stackvend::web::api
