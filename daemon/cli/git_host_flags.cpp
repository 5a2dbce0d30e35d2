#include <format>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/support/log.hpp"
#include "render/base/text.hpp"
#include "render/base/url.hpp"

namespace stackvend {
namespace {

using Product = ForgeSettings::Product;

const std::vector<std::string> kForges{"github", "gitlab", "gitea"};

// It ends up in comments, so it may hold nothing that Markdown would read.
std::string base_url(const Arguments& arguments, const std::string& flag) {
  const std::string url = arguments.text(flag);
  if (!url.empty() && (url.size() > 200 || !matches(url, R"(\Ahttps?://[\w.:\[\]-]+(/[\w./%~-]*)?\z)")))
    throw UsageError(std::format("--{} must look like https://host.example.org/path, without a user or a query", flag));
  return url.substr(0, url.find_last_not_of('/') + 1);
}

// GitLab nests groups. For the others, what comes before the owner is where the host is installed.
void derive_from(const Url& web, ForgeSettings& forge) {
  const std::vector<std::string> steps = split(web.path, '/');
  const auto owner = forge.product == Product::GitLab || steps.size() < 2 ? steps.begin() : steps.end() - 2;
  if (forge.repository.empty()) forge.repository = join({owner, steps.end()}, "/");
  if (!forge.url.empty()) return;
  std::vector<std::string> base{web.scheme + "://" + web.authority()};
  base.insert(base.end(), steps.begin(), owner);
  base.emplace_back(word_of(forge.product, std::array{"api/v3", "api/v4", "api/v1"}));
  forge.url = forge.product == Product::GitHub && web.host == "github.com" ? "https://api.github.com" : join(base, "/");
}

git::Credentials forge_credentials(const Arguments& arguments, const git::Credentials& of_git) {
  if (arguments.has("forge-token-file")) return {.token_file = arguments.file("forge-token-file")};
  if (const auto token = from_environment("forge-token")) return {.token = *token};
  if (of_git.issuer) return {.issuer = app_tokens(arguments, "", {{"pull_requests", "write"}, {"statuses", "write"}})};
  if (of_git.token_file.empty() && of_git.token.empty())
    throw UsageError("--forge needs a token, and Git is not reached with one; give --forge-token-file");
  return of_git;
}

ForgeSettings forge_settings(const Arguments& arguments, const git::Remote& source) {
  ForgeSettings forge{named<Product>(arguments.text("forge"), kForges).value_or(Product::GitHub),
                      base_url(arguments, "forge-url"), arguments.text("forge-repo"),
                      forge_credentials(arguments, source.credentials), arguments.enabled("plan-forks")};
  if (const std::optional<Url> web = web_address_of(source.url)) derive_from(*web, forge);
  if (forge.url.empty() || forge.repository.empty())
    throw UsageError("--repo does not say where the host's API is; give --forge-url and --forge-repo");
  if (!matches(forge.repository, R"(\A[\w.-]+(/[\w.-]+)+\z)"))
    throw UsageError("--forge-repo must be OWNER/NAME, not " + in_quotes(forge.repository));
  if (forge.url.starts_with("http://"))
    log::warning("the forge token is sent without encryption", {{"api", forge.url}});
  return forge;
}

}  // namespace

Flags git_host_flags() {
  return {{"forge", "HOST", "Set commit statuses and plan pull requests there", std::nullopt, kForges},
          {"forge-url", "URL", "The base of its API, if that does not follow from --repo"},
          {"forge-repo", "OWNER/NAME", "The repository there, likewise"},
          {"forge-token-file", "FILE", "Its token, if not the one for --repo"},
          {"plan-forks", "", "Also plan pull requests from forks"},
          {"public-url", "URL", "Where people reach the status page, for links"},
          {"allowed-signers-file", "FILE", "Hold the output unless each commit is signed by one of these SSH keys"},
          {"revoked-signers-file", "FILE", "SSH public keys that count no more"},
          {"trusted-keys-file", "FILE", "Hold the output unless each commit is signed by one of these OpenPGP keys"},
          {"notify-url-file", "FILE", "The address to post notifications to"},
          {"notify-format", "FORMAT", "How they are written", "cloudevents", {"cloudevents", "slack"}}};
}

Signers signers_of(const Arguments& arguments) {
  if (arguments.has("revoked-signers-file") && !arguments.has("allowed-signers-file"))
    throw UsageError("--revoked-signers-file needs --allowed-signers-file");
  return {arguments.file("allowed-signers-file"), arguments.file("trusted-keys-file"),
          arguments.file("revoked-signers-file")};
}

ReplySettings reply_settings(const Arguments& arguments, const git::Remote& source) {
  ReplySettings settings{.notify_url = arguments.secret("notify-url"),
                         .notify_format = arguments.text("notify-format") == "slack"
                                              ? ReplySettings::Format::Slack
                                              : ReplySettings::Format::CloudEvents,
                         .public_url = base_url(arguments, "public-url")};
  if (settings.notify_url && !matches(settings.notify_url(), R"(\Ahttps?://\S+\z)"))
    throw UsageError("--notify-url-file must hold one http or https address, and nothing else");
  if (arguments.has("forge")) settings.forge = forge_settings(arguments, source);
  for (const char* flag : {"forge-url", "forge-repo", "forge-token-file"})
    if (!settings.forge && arguments.has(flag)) throw UsageError(std::format("--{} needs --forge", flag));
  return settings;
}

}  // namespace stackvend
