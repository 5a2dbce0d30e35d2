#include "daemon/cli/shared_flags.hpp"

#include <iostream>

#include "daemon/git/github_app.hpp"
#include "daemon/support/log.hpp"
#include "gitsync/net/trust.hpp"

namespace stackvend {
namespace {

Flags credential_flags(const std::string& prefix, const std::string& repository) {
  return {{prefix + "git-username", "NAME", "The user that goes with the token for " + repository},
          {prefix + "git-token-file", "FILE", "A token or password for " + repository + ", read on each use"},
          {prefix + "ssh-key-file", "FILE", "A private key without a passphrase for " + repository},
          {prefix + "github-app-id", "ID", "The client ID or app ID of a GitHub App that can reach " + repository},
          {prefix + "github-installation-id", "NUMBER", "The installation of that app"},
          {prefix + "github-app-key-file", "FILE", "The private key of that app"}};
}

bool any_set(const git::Credentials& credentials) {
  return !credentials.token_file.empty() || !credentials.token.empty() || !credentials.ssh_key_file.empty() ||
         credentials.issuer;
}

void add_github_app(const Arguments& arguments, const std::string& prefix, git::Credentials& credentials) {
  const std::array flags{prefix + "github-app-id", prefix + "github-installation-id", prefix + "github-app-key-file"};
  const auto given = std::ranges::count_if(flags, [&](const std::string& flag) { return arguments.has(flag); });
  if (given == 0) return;
  if (given < 3) throw UsageError(std::format("--{}, --{} and --{} go together", flags[0], flags[1], flags[2]));
  if (any_set(credentials)) throw UsageError(std::format("--{} cannot be used with a token or an SSH key", flags[0]));
  const bool publishes_elsewhere =
      arguments.has("output-repo") && arguments.text("output-repo") != arguments.text("repo");
  credentials.username = "x-access-token";
  credentials.issuer =
      app_tokens(arguments, prefix, {{"contents", !prefix.empty() || !publishes_elsewhere ? "write" : "read"}});
}

git::Remote remote(const Arguments& arguments, const std::string& prefix) {
  const std::string flag = arguments.has(prefix + "repo") ? prefix + "repo" : "repo";
  git::Remote remote{arguments.text(flag),
                     {.username = arguments.text(prefix + "git-username"),
                      .token_file = arguments.file(prefix + "git-token-file"),
                      .token = from_environment(prefix + "git-token").value_or(""),
                      .ssh_key_file = arguments.file(prefix + "ssh-key-file")}};
  if (git::has_secret(remote.url))
    throw UsageError(
        std::format("--{0} must not hold a credential; use --{1}git-username and --{1}git-token-file", flag, prefix));
  add_github_app(arguments, prefix, remote.credentials);
  if (remote.url.starts_with("http://") && any_set(remote.credentials))
    log::warning("the Git token is sent without encryption", {{"repository", remote.url}});
  return remote;
}

std::string branch(const Arguments& arguments, const std::string& flag) {
  std::string name = arguments.text(flag);
  if (!git::is_branch_name(name) || name.starts_with("refs/"))
    throw UsageError(std::format("--{} must be a branch's short name, not \"{}\"", flag, name));
  return name;
}

std::string dns_name(std::string name, const std::string& flag, bool dotted) {
  const auto alphanumeric = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  const auto allowed = [&](char c) { return alphanumeric(c) || c == '-' || (dotted && c == '.'); };
  if (name.empty() || name.size() > (dotted ? 253 : 63) || !std::ranges::all_of(name, allowed) ||
      !alphanumeric(name.front()) || !alphanumeric(name.back()))
    throw UsageError(
        std::format("--{} must be a DNS {} in lower case, not \"{}\"", flag, dotted ? "name" : "label", name));
  return name;
}

std::optional<std::chrono::seconds> history_age(const Arguments& arguments) {
  const std::string text = arguments.text("keep-history");
  if (text == "forever") return std::nullopt;
  if (const auto age = parse_age(text)) return age;
  throw UsageError(
      std::format("--keep-history must be forever, or an age from 1s to 36500d such as 90d or 36h, not \"{}\"", text));
}

void configure_network(const Arguments& arguments) try {
  git::set_silence_timeout(arguments.duration("git-timeout"));
  for (const char* flag : {"ca-file", "git-ca-file"})
    if (arguments.has(flag)) net::trust_authorities(arguments.file(flag));
} catch (const std::runtime_error& failure) {
  throw UsageError(failure.what());
}

}  // namespace

std::shared_ptr<git::TokenIssuer> app_tokens(const Arguments& arguments, const std::string& prefix,
                                             std::map<std::string, std::string> permissions) {
  return installation_tokens({.id = arguments.text(prefix + "github-app-id"),
                              .installation = arguments.count(prefix + "github-installation-id").value_or(0),
                              .key_file = arguments.file(prefix + "github-app-key-file"),
                              .permissions = std::move(permissions),
                              .api_url = arguments.text("github-api-url")});
}

Flags join_flags(std::initializer_list<Flags> groups) {
  Flags flags;
  for (const Flags& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

Flags render_flags() {
  const RenderSettings defaults;
  return {{"api-group", "GROUP", "The API group of requests and policy", defaults.api_group},
          {"default-namespace", "NAME", "The namespace of a request that names none", defaults.default_namespace}};
}

RenderSettings render_settings(const Arguments& arguments) {
  return {.api_group = dns_name(arguments.text("api-group"), "api-group", true),
          .default_namespace = dns_name(arguments.text("default-namespace"), "default-namespace", false)};
}

Flags sync_flags() {
  const SyncSettings defaults;
  return join_flags({
      {{.name = "repo", .value_name = "URL", .help = "The requests repository", .required = true},
       {"branch", "NAME", "The source branch", defaults.render.source_branch},
       {"output-repo", "URL", "The repository to publish to, if not the same"},
       {"output-branch", "NAME", "The branch to publish to", defaults.output_branch},
       {.name = "namespace",
        .value_name = "NAME",
        .help = "Publish only this namespace, as one shard of the fleet",
        .repeatable = true},
       state_flag(),
       {"kubeconfig", "FILE", "The cluster to read; without it, the in-cluster account if there is one"},
       {"rebind", "", "Accept settings or a cluster that differ from the ledger's"},
       {"rollback", "", "Publish over a newer stackvend, if this one reads its ledger"},
       {"drift-grace", "DURATION", "How long a published child may stay unapplied before that is drift",
        format_duration(defaults.drift_grace)},
       {"keep-history", "AGE", "Drop history older than this, such as 90d; never that of decommissions", "forever"}},
      render_flags(),
      credential_flags("", "--repo"),
      credential_flags("output-", "--output-repo"),
      content_flags(),
      git_host_flags(),
      {{"ssh-known-hosts-file", "FILE", "Host keys to trust, instead of ~/.ssh/known_hosts"},
       {"ca-file", "FILE", "Certificate authorities to trust beside the host's, on every connection"},
       {"git-ca-file", "FILE", "Another name for --ca-file"},
       {"github-api-url", "URL", "Where GitHub Apps get their tokens", "https://api.github.com"},
       {"git-timeout", "DURATION", "How long a remote may stay silent", "30s"},
       {"git-deadline", "DURATION", "How long one fetch or push may take", format_duration(defaults.git_deadline)},
       {"author-name", "NAME", "The author of output commits", defaults.author_name},
       {"author-email", "ADDRESS", "That author's address", defaults.author_email},
       {"signing-key-file", "FILE", "An SSH private key that signs output commits, through ssh-keygen"}},
  });
}

SyncSettings prepare_sync(const Arguments& arguments) {
  SyncSettings settings{
      .source = remote(arguments, ""),
      .output_branch = branch(arguments, "output-branch"),
      .state = arguments.text("state"),
      .render = render_settings(arguments),
      .rollback = arguments.enabled("rollback"),
      .known_hosts = arguments.file("ssh-known-hosts-file"),
      .author_name = arguments.text("author-name"),
      .author_email = arguments.text("author-email"),
      .signing_key = arguments.file("signing-key-file"),
      .git_deadline = std::chrono::ceil<std::chrono::seconds>(arguments.duration("git-deadline")),
      .content = content_settings(arguments),
      .drift_grace = std::chrono::ceil<std::chrono::seconds>(arguments.duration("drift-grace")),
      .keep_history = history_age(arguments),
  };
  settings.render.source_branch = branch(arguments, "branch");
  settings.render.rebind = arguments.enabled("rebind");
  for (const std::string& name : arguments.list("namespace"))
    settings.render.namespaces.insert(dns_name(name, "namespace", false));
  if (!settings.render.namespaces.empty() && settings.output_branch.find('/') == std::string::npos)
    throw UsageError("--namespace needs an --output-branch in a folder that all shards share, such as shards/payments");
  // The source's credential never goes to another repository.
  const git::Remote output = remote(arguments, "output-");
  if (output.url != settings.source.url || any_set(output.credentials)) settings.output = output;
  if (output.url == settings.source.url && settings.output_branch == settings.render.source_branch)
    throw UsageError("the output branch is the source branch; name another --output-branch");
  if ((settings.author_name + settings.author_email).find_first_of("<>\n") != std::string::npos)
    throw UsageError("--author-name and --author-email must not hold angle brackets or line breaks");
  settings.signers = signers_of(arguments);
  settings.replies = reply_settings(arguments, settings.source);
  configure_network(arguments);
  return settings;
}

std::optional<cluster::Connection> cluster_connection(const Arguments& arguments) {
  if (!arguments.has("kubeconfig")) return cluster::in_cluster_connection();
  return cluster::read_kubeconfig(arguments.file("kubeconfig"));
}

std::unique_ptr<ClusterSource> connect_cluster(const Arguments& arguments) {
  std::optional<cluster::Connection> connection = cluster_connection(arguments);
  return connection ? open_cluster(std::move(*connection)) : nullptr;
}

Flags pretence_flags() {
  return {{"now", "RFC3339", "Decide as if it were this time"},
          {"observed", "FILE", "A List, in YAML or JSON, that counts as a complete view of the cluster"}};
}

Flag state_flag() {
  return {
      .name = "state", .value_name = "DIR", .help = "The directory of the clone and the database", .required = true};
}

Flag listen_flag() { return {"listen", "HOST:PORT", "Where the status page listens", "127.0.0.1:8080"}; }

void print_problems(const Diagnostics& diagnostics, const std::vector<std::string>& holds) {
  for (const Diagnostic& diagnostic : diagnostics) std::cerr << to_string(diagnostic) + "\n";
  for (const std::string& hold : holds) std::cerr << "held: " + hold + "\n";
}

}  // namespace stackvend
