#include "daemon/ladders/content_hosts.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/base/url.hpp"

namespace stackvend {

std::optional<std::string> host_name(std::string_view text) {
  return matches(text, R"(\A[A-Za-z0-9.-]+(:[0-9]+)?\z)") ? host_of("https://" + std::string(text)) : std::nullopt;
}

std::optional<std::string> host_of(std::string_view url) {
  // The path goes into the request line as it is.
  const auto unsafe = [](unsigned char c) { return c <= ' ' || c > '~' || c == '\\' || c == '?' || c == '#'; };
  std::optional<Url> parsed = std::ranges::any_of(url, unsafe) ? std::nullopt : parse_url(std::string(url));
  if (!parsed || parsed->scheme != "https" || parsed->has_user || parsed->port == 0) return std::nullopt;
  if (parsed->port == 443) parsed->port.reset();
  return lower_case(parsed->authority());
}

}  // namespace stackvend
