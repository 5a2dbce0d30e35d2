#include "daemon/commands/shared_flags.hpp"
#include "daemon/serve.hpp"

namespace stackvend {
namespace {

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
  return {
      "serve",
      "Follow the repository and the cluster until stopped",
      "",
      join_flags({sync_flags(), own}),
      run,
      {{"Follow a repository and a cluster",
        "--repo https://git.example.org/platform/grafana.git --git-token-file token --state state --kubeconfig "
        "kubeconfig"},
       {"With the settings in a file, and the status page on every address", "--config daemon.yaml --listen :8080"}}};
}

}  // namespace stackvend
