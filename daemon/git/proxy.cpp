#include "daemon/git/proxy.hpp"

#include <httplib.h>

#include <cstdlib>
#include <regex>

#include "gitsync/remote.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

std::string variable(const char* lower, const char* upper) {
  for (const char* name : {lower, upper})
    if (const char* value = std::getenv(name)) return value;
  return "";
}

bool is_exempt(const std::string& host) {
  return std::ranges::any_of(split(variable("no_proxy", "NO_PROXY"), ','), [&](std::string pattern) {
    std::erase(pattern, ' ');
    if (pattern == "*") return true;
    const bool covers_subdomains = pattern.starts_with('.') || pattern.starts_with("*.");
    pattern.erase(0, pattern.find_first_not_of("*."));
    return host == pattern || (covers_subdomains && host.ends_with("." + pattern));
  });
}

}  // namespace

std::optional<Proxy> https_proxy_for(const std::string& host) {
  const std::string url = variable("https_proxy", "HTTPS_PROXY");
  if (url.empty() || is_exempt(host)) return std::nullopt;
  std::smatch part;
  if (!std::regex_match(url, part, std::regex(R"(http://(?:([^:@/]*):([^@/]*)@)?([^:@/]+)(?::(\d{1,5}))?/?)")))
    throw git::Failure("https_proxy must look like http://proxy.example.org:3128");
  return Proxy{part[3], part[4].matched ? std::stoi(part[4]) : 80, httplib::decode_uri_component(part[1]),
               httplib::decode_uri_component(part[2])};
}

}  // namespace stackvend
