#include <charconv>

#include "daemon/commands/shared_flags.hpp"
#include "daemon/serve.hpp"

namespace stackvend {
namespace {

void read_address(const std::string& address, ServeSettings& settings) {
  const std::size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos ||
      std::from_chars(address.data() + colon + 1, end, port) != std::from_chars_result{end, {}})
    throw UsageError("--listen must be HOST:PORT, such as 127.0.0.1:8080, not \"" + address + "\"");
  settings.port = port;
  settings.host = colon == 0 ? "0.0.0.0" : address.substr(0, colon);
  if (settings.host.starts_with('[') && settings.host.ends_with(']')) settings.host = address.substr(1, colon - 2);
}

ExitCode run(const Arguments& arguments) {
  const std::stop_token stop = shutdown_token();
  ServeSettings settings{.sync = prepare_sync(arguments),
                         .poll = arguments.duration("poll"),
                         .webhook_secret = arguments.secret("webhook-secret"),
                         .api_token = arguments.secret("api-token")};
  read_address(arguments.text("listen"), settings);
  serve(settings, connect_cluster(arguments).get(), stop);
  return ExitCode::Done;
}

}  // namespace

Command serve_command() {
  const Flags own{listen_flag(),
                  {"poll", "DURATION", "How often to fetch without a webhook", "60s"},
                  {"webhook-secret-file", "FILE", "The webhook's secret; without one there is no webhook route"},
                  {"api-token-file", "FILE", "The token that the page and the API then ask for"}};
  return {"serve", "Follow the repository and the cluster until stopped", "", join_flags({sync_flags(), own}), run};
}

}  // namespace stackvend
