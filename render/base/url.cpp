#include "render/base/url.hpp"

#include <absl/strings/strip.h>
#include <curl/curl.h>
#include <format>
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
std::optional<Url> web_address_of(std::string_view repository) {
  // As in git@host:path.
  const bool is_short = repository.find("://") == std::string_view::npos;
  const std::size_t colon = repository.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::optional<Url> url =
      parse_url(is_short ? std::format("ssh://{}/{}", repository.substr(0, colon), repository.substr(colon + 1))
                         : std::string(repository));
  if (url && url->scheme == "ssh") url = Url{"https", url->host, std::nullopt, url->path};
  if (!url || (url->scheme != "https" && url->scheme != "http")) return std::nullopt;
  std::string_view path = url->path;
  while (absl::ConsumePrefix(&path, "/")) {
  }
  path = absl::StripSuffix(absl::StripSuffix(path, "/"), ".git");
  if (path.empty()) return std::nullopt;
  url->path = std::string(path);
  return url;
}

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
