#include "render/base/url.hpp"

#include <curl/curl.h>
#include <memory>
#include "render/base/text.hpp"

namespace stackvend {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::optional<Url> parse_url(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS) != CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart which) -> std::optional<std::string> {
    char* found = nullptr;
    if (curl_url_get(url.get(), which, &found, 0) != CURLUE_OK) return std::nullopt;
    return CurlText(found, curl_free).get();
  };
  const std::optional<std::string> port = part(CURLUPART_PORT);
  return Url{part(CURLUPART_SCHEME).value_or(""), part(CURLUPART_HOST).value_or(""),
             port ? std::optional(std::stoi(*port)) : std::nullopt, part(CURLUPART_PATH).value_or(""),
             part(CURLUPART_USER).has_value()};
}

// To libcurl, a length of 0 means text that ends in a zero byte.
std::string percent_encode(std::string_view text) {
  const std::string whole(text);
  return CurlText(curl_easy_escape(nullptr, whole.c_str(), static_cast<int>(whole.size())), curl_free).get();
}

std::string percent_decode(std::string_view text) {
  const std::string whole(text);
  int size = 0;
  const CurlText decoded(curl_easy_unescape(nullptr, whole.c_str(), static_cast<int>(whole.size()), &size), curl_free);
  return {decoded.get(), static_cast<std::size_t>(size)};
}

bool is_plain_url(std::string_view url) {
  return matches(
      url,
      R"(^[a-z]+://(\[[0-9A-Fa-f:.]+\]|[^\x00-\x20\x7f/?#@:\[\]\\"<>^`{|}]+)(:[0-9]*)?([/?#][^\x00-\x1f\x7f]*)?$)");
}

}  // namespace stackvend
