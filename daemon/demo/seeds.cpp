#include "daemon/demo/seeds.hpp"
#include <absl/strings/str_replace.h>

#include <format>
#include <fstream>
#include "daemon/demo/provider.hpp"
#include "embedded/example_files.hpp"
#include "render/base/text.hpp"

namespace stackvend::demo {
namespace {

// A ladder's URL must be HTTPS. This name can never resolve, and is never asked for.
constexpr const char* kHost = "demo.invalid";

std::string dashboard(const std::string& uid, const std::string& title) {
  return std::format("{{\n  \"uid\": \"{}\",\n  \"title\": \"{}\",\n  \"panels\": []\n}}\n", uid, title);
}

// Staging has had one promotion, by squash, and production still waits for it.
void seed(git::Repository& repository, const git::Signature& author) {
  const git::Id start =
      repository.write_tree(std::nullopt, {{"dashboards/orders.json", dashboard("orders", "Orders")}});
  const git::Id first = repository.write_commit(start, std::nullopt, author, "Add the orders dashboard\n");
  const git::Id next = repository.write_tree(start, {{"dashboards/latency.json", dashboard("latency", "Latency")}});
  repository.set_reference("refs/heads/production", first);
  repository.set_reference("refs/heads/staging", repository.write_commit(next, first, author, "Promote to staging\n"));
  repository.set_reference("refs/heads/development",
                           repository.write_commit(next, first, author, "Add the latency dashboard\n"));
}

}  // namespace

std::string ladder_request() {
  std::string request = std::format(R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaStackLadder
metadata:
  name: storefront
spec:
  organization: americas
  region: prod-us-central-0
  promotionDirection: forward
  repository:
    url: https://{}/content.git # the demo reads its local content repository for this host
    path: dashboards
  rungs:
)",
                                    kHost);
  for (const char* rung : {"development", "staging", "production"})
    request += std::format(R"(    - name: {0}
      slug: storefront{0}
      displayName: Storefront {0}
      usage: {0}
      branch: {0}
      connectionRef:
        name: storefront-{0}
)",
                           rung);
  return request;
}

ContentHost content_host(const std::filesystem::path& directory, const git::Signature& author) {
  auto repository = git::Repository::open_clone(directory);
  if (!repository.resolve("refs/heads/development")) {
    std::ofstream(directory / "HEAD") << "ref: refs/heads/development\n";
    seed(repository, author);
  }
  return {.name = kHost, .stand_in = directory};
}

namespace {

constexpr auto kSandboxLifetime = std::chrono::minutes(15);

std::string stack_request(std::string_view slug, std::string_view title, std::string_view region,
                          std::string_view more = "") {
  return std::format(R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: {0}
spec:
  displayName: {1}
  slug: {0}
  organization: americas
  region: {2}
  usage: development
{3})",
                     slug, title, region, more);
}

// It is inside its warning window from the start, and expires while someone is still looking.
std::string sandbox_request(Time start) {
  return stack_request("trialsandbox", "Trial sandbox", "prod-us-central-0",
                       std::format(R"(  incidentIntegration:
    enabled: true
    profile: on-call
  expiry:
    expiresAt: "{}"
)",
                                   format_time(start + kSandboxLifetime)));
}

std::string degraded_request() {
  return stack_request("mapsdev", "Maps (development)", "prod-us-central-0",
                       std::format("  plugins:\n    - slug: {}\n", kMissingPlugin));
}

// The catalog's entries for the kinds that no example under enabled/ has.
git::PathChanges showcase() {
  git::PathChanges files;
  for (const auto& [path, content] : embedded::example_files())
    if (matches(
            path,
            "^catalog/(minimal|alert-.*|on-call|datasource-access|service-accounts|private-network|cloud-integrations|"
            "frontend|inventory|machine-learning|asserts|assistant|agent-observability)/"))
      files.emplace(std::format("enabled/showcase-{}", path.substr(path.find('/') + 1)),
                    absl::StrReplaceAll(content, {{"exampleminimal", "showcase"}}));
  return files;
}

// Its organization does not have this region.
std::string refused_request() { return stack_request("supportdev", "Support (development)", "prod-eu-west-2"); }

}  // namespace

std::vector<SeedCommit> seed_commits(Time start) {
  git::PathChanges starter;
  for (const auto& [path, content] : embedded::example_files()) starter.emplace(path, std::string(content));
  return {{"Request the first stacks", starter},
          {"Promote the storefront along a ladder", {{"enabled/storefront/ladder.yaml", ladder_request()}}},
          {"Request a sandbox for a trial", {{"enabled/trial/stack.yaml", sandbox_request(start)}}},
          {"Request a stack with a plugin for maps", {{"enabled/maps/stack.yaml", degraded_request()}}},
          {"Show the rest of the catalog on one stack", showcase()},
          {"Request a stack for support", {{"enabled/support/stack.yaml", refused_request()}}}};
}

}  // namespace stackvend::demo
