#include "daemon/demo/demo_ladder.hpp"

#include <format>
#include <fstream>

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

}  // namespace stackvend::demo
