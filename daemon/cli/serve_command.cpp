#include "daemon/cli/shared_flags.hpp"
#include "daemon/serve/serve.hpp"
#include "daemon/support/process.hpp"

namespace stackvend {
namespace {

std::optional<web::TlsFiles> read_tls(const Arguments& arguments) {
  if (arguments.has("tls-cert-file") != arguments.has("tls-key-file"))
    throw UsageError("--tls-cert-file and --tls-key-file go together");
  if (!arguments.has("tls-cert-file")) return std::nullopt;
  return web::TlsFiles{arguments.file("tls-cert-file"), arguments.file("tls-key-file")};
}

std::string read_commit_url(const Arguments& arguments) {
  std::string url = arguments.text("commit-url");
  const bool is_web = url.starts_with("https://") || url.starts_with("http://");
  if (!url.empty() && (!is_web || url.find("{commit}") == std::string::npos))
    throw UsageError("--commit-url must be like https://git.example.org/platform/requests/commit/{commit}");
  return url;
}

void read_listeners(const Arguments& arguments, ServeSettings& settings) {
  settings.listen = parse_address("listen", arguments.text("listen"));
  settings.behind_auth_proxy = arguments.enabled("behind-auth-proxy");
  if (!settings.api_token && !settings.behind_auth_proxy && !web::is_loopback(settings.listen))
    throw UsageError("--listen " + arguments.text("listen") +
                     " is not a loopback address, so others could read the status; give --api-token-file, or "
                     "--behind-auth-proxy if a proxy in front signs users in");
  if (!arguments.has("webhook-listen")) return;
  if (!settings.webhook_secret) throw UsageError("--webhook-listen needs --webhook-secret-file");
  settings.webhook_listen = parse_address("webhook-listen", arguments.text("webhook-listen"));
}

ExitCode run_serve(const Arguments& arguments) {
  const std::stop_token stop = shutdown_token();
  ServeSettings settings = prepare_serve(arguments);
  serve(std::move(settings), connect_cluster(arguments).get(), stop);
  return ExitCode::Done;
}

}  // namespace

ServeSettings prepare_serve(const Arguments& arguments) {
  ServeSettings settings{.sync = prepare_sync(arguments),
                         .tls = read_tls(arguments),
                         .commit_url = read_commit_url(arguments),
                         .poll = arguments.duration("poll"),
                         .webhook_secret = arguments.secret("webhook-secret"),
                         .api_token = arguments.secret("api-token")};
  read_listeners(arguments, settings);
  return settings;
}

Flags serve_flags() {
  const Flags own{listen_flag(),
                  {"poll", "DURATION", "How often to fetch without a webhook", "60s"},
                  {"webhook-secret-file", "FILE", "The webhook's secret; without one there is no webhook route"},
                  {"api-token-file", "FILE", "The token that the page and the API then ask for"},
                  {"behind-auth-proxy", "", "Listen beyond loopback without a token, since a proxy signs users in"},
                  {"webhook-listen", "HOST:PORT", "Serve the webhook there, and no longer on --listen"},
                  {"tls-cert-file", "FILE", "Speak HTTPS, with this PEM certificate chain"},
                  {"tls-key-file", "FILE", "Its key"},
                  {"commit-url", "URL", "A commit's page on the Git host, with {commit} for its ID"}};
  return join_flags({sync_flags(), own});
}

Command serve_command() {
  return {"serve",
          "Follow the repository and the cluster until stopped",
          "",
          serve_flags(),
          run_serve,
          {{"Follow a repository and a cluster",
            "--repo https://git.example.org/platform/grafana.git --git-token-file token --state state --kubeconfig "
            "kubeconfig"},
           {"With the settings in a file, and the status page on every address",
            "--config daemon.yaml --listen :8080 --api-token-file api-token"}}};
}

}  // namespace stackvend
