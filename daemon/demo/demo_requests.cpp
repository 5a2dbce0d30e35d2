#include "daemon/demo/demo_requests.hpp"

#include <format>

#include "daemon/demo/demo_ladder.hpp"
#include "daemon/demo/provider.hpp"
#include "embedded/example_files.hpp"

namespace stackvend::demo {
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
          {"Request a stack for support", {{"enabled/support/stack.yaml", refused_request()}}}};
}

}  // namespace stackvend::demo
