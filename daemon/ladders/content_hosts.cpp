#include "daemon/ladders/content_hosts.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {

std::optional<std::string> host_name(std::string_view text) {
  if (!matches(text, R"(\A[A-Za-z0-9.-]+(:[0-9]+)?\z)")) return std::nullopt;
  const std::size_t colon = text.find(':');
  std::string host = lower_case(text.substr(0, colon));
  if (colon == std::string_view::npos) return host;
  const auto port = positive_integer(text.substr(colon + 1));
  if (!port || *port > 65535) return std::nullopt;
  return *port == 443 ? host : host + ":" + std::to_string(*port);
}

std::optional<std::string> host_of(std::string_view url) {
  constexpr std::string_view kScheme = "https://";
  // The path goes into the request line as it is.
  const auto unsafe = [](unsigned char c) { return c <= ' ' || c > '~' || c == '\\' || c == '?' || c == '#'; };
  if (!url.starts_with(kScheme) || std::ranges::any_of(url, unsafe)) return std::nullopt;
  url.remove_prefix(kScheme.size());
  return host_name(url.substr(0, url.find('/')));
}

}  // namespace stackvend
