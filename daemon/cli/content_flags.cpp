#include "daemon/cli/shared_flags.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

constexpr std::int64_t kMostMebibytes = 1 << 20;

// No message here repeats a value, as it may be a secret that was put in the wrong place.
std::vector<ContentHost> listed_hosts(const Arguments& arguments) {
  std::vector<ContentHost> hosts;
  for (const std::string& value : arguments.list("content-host")) {
    const std::optional<std::string> name = host_name(value);
    if (!name)
      throw UsageError("--content-host must be HOST or HOST:PORT, such as github.com, with no scheme, user or path");
    if (std::ranges::find(hosts, *name, &ContentHost::name) == hosts.end()) hosts.push_back({.name = *name});
  }
  return hosts;
}

// The values of a HOST=VALUE flag, by host.
std::map<std::string, std::string> per_host(const Arguments& arguments, const std::string& flag,
                                            const std::vector<ContentHost>& hosts) {
  std::map<std::string, std::string> values;
  for (const std::string& pair : arguments.list(flag)) {
    const std::size_t equals = pair.find('=');
    const std::string host = host_name(pair.substr(0, equals)).value_or("");
    if (equals == std::string::npos || equals + 1 == pair.size() ||
        std::ranges::find(hosts, host, &ContentHost::name) == hosts.end())
      throw UsageError(std::format("--{} must be HOST=VALUE, for a HOST that --content-host names", flag));
    if (!values.emplace(host, pair.substr(equals + 1)).second)
      throw UsageError(std::format("--{} is given twice for {}", flag, host));
  }
  return values;
}

std::string token_setting(const ContentHost& host) {
  std::string setting = "content-token-for-" + host.name;
  std::ranges::replace_if(setting, [](char c) { return c == '.' || c == ':'; }, '-');
  return setting;
}

std::string token_from_environment(const ContentHost& host, const std::vector<ContentHost>& hosts) {
  const std::string setting = token_setting(host);
  const std::optional<std::string> token = from_environment(setting);
  if (token && std::ranges::count(hosts, setting, token_setting) > 1)
    throw UsageError(variable_name(setting) + " fits more than one --content-host; use --content-token-file");
  return token.value_or("");
}

}  // namespace

Flags content_flags() {
  const ContentSettings defaults;
  return {{.name = "content-host",
           .value_name = "HOST[:PORT]",
           .help = "A host from which ladders' branches may be read",
           .repeatable = true},
          {.name = "content-username",
           .value_name = "HOST=NAME",
           .help = "The user that goes with that host's token",
           .repeatable = true},
          {.name = "content-token-file",
           .value_name = "HOST=FILE",
           .help = "A token or password for that host alone, read on each use",
           .repeatable = true},
          {"content-deadline", "DURATION", "How long one fetch from a content host may take",
           format_duration(defaults.deadline)},
          {"content-size-limit", "MIB", "How many MiB one fetch from a content host may bring",
           std::to_string(defaults.most_mebibytes)}};
}

ContentSettings content_settings(const Arguments& arguments) {
  const auto mebibytes = positive_integer(arguments.text("content-size-limit"));
  if (!mebibytes || *mebibytes > kMostMebibytes)
    throw UsageError(std::format("--content-size-limit must be a whole number of MiB from 1 to {}", kMostMebibytes));
  ContentSettings settings{.hosts = listed_hosts(arguments),
                           .deadline = std::chrono::ceil<std::chrono::seconds>(arguments.duration("content-deadline")),
                           .most_mebibytes = static_cast<std::size_t>(*mebibytes)};
  auto usernames = per_host(arguments, "content-username", settings.hosts);
  auto files = per_host(arguments, "content-token-file", settings.hosts);
  for (const auto& [host, file] : files)
    if (::access(file.c_str(), R_OK) != 0 || std::filesystem::is_directory(file))
      throw UsageError("--content-token-file: cannot read the file that is given for " + host);
  for (ContentHost& host : settings.hosts)
    host.credentials = {.username = usernames[host.name],
                        .token_file = files[host.name],
                        .token = token_from_environment(host, settings.hosts)};
  return settings;
}

}  // namespace stackvend
