#include "gitsync/net/proxy.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <cstdlib>

#include "render/base/text.hpp"

namespace stackvend::net {
namespace {

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return std::string(absl::StripAsciiWhitespace(value != nullptr ? value : ""));
}

// libcurl lacks three of Go's forms: HOST:PORT, *.DOMAIN, and * among other entries.
std::string exceptions_for(int port) {
  const std::string listed = variable("no_proxy") + "," + variable("NO_PROXY");
  std::vector<std::string> hosts;
  for (const std::string_view entry : absl::StrSplit(listed, absl::ByAnyChar(", \t\n"), absl::SkipEmpty())) {
    std::string host(entry);
    if (host == "*") return host;
    if (matches(host, R"(^(\[.*\]|[^:]*):[0-9]+$)")) {
      if (!host.ends_with(":" + std::to_string(port))) continue;
      host.erase(host.rfind(':'));
    }
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    hosts.push_back(host.starts_with("*.") ? host.substr(1) : host);
  }
  return join(hosts, ",");
}

}  // namespace

Proxy proxy_from_environment(const Url& target) {
  for (const std::string& name : {target.scheme + "_proxy", std::string("all_proxy")})
    for (const std::string& spelling : {name, absl::AsciiStrToUpper(name)})
      if (const std::string address = variable(spelling); !address.empty())
        return {address, spelling, exceptions_for(target.port.value_or(target.scheme == "https" ? 443 : 80))};
  return {};
}

}  // namespace stackvend::net
