#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "tests/support/consumers.hpp"
#include "tests/support/token_world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;

constexpr int kMostAtOnce = 3;
constexpr std::size_t kTokens = 10;

struct Outcome {
  std::optional<Time> first_expiry;
  std::optional<Time> first_alert;  // by the rule of StackvendTokenNearExpiry
  std::set<std::string> pushed;
};

void add_fleet(TokenWorld& world) {
  world.policy(
      "k6LimitProfiles: [{usage: development, vuhMaxPerMonth: 100, vuMaxPerTest: 9, vuBrowserMaxPerTest: 2, "
      "durationMaxPerTest: 600, allowedLoadZones: [a]}]");
  consumer_profile(world);
  world.request("GrafanaStackConsumer", "reader", "{profile: reader, stack: {slug: central, region: prod-eu-west-0}}");
  world.request("GrafanaK6Project", "load",
                "{stackRef: {name: shop}, grafanaUser: someone, usage: development, allowedLoadZones: [a]}");
  for (const char* slug : {"shop", "search", "maps"}) {
    world.stack(slug, "baselineDashboards: {enabled: false}");
    world.settle();
    world.tick(5h);
  }
  REQUIRE(world.errors().empty());
  REQUIRE(world.store.size() == kTokens);
}

bool nears_expiry(const TokenWorld& world) {
  return std::ranges::any_of(world.last.requests, [&](const RequestStatus& request) {
    return std::ranges::any_of(request.children, [&](const ChildStatus& child) {
      return child.expires_at && *child.expires_at > world.now && *child.expires_at < world.now + 72h;
    });
  });
}

Outcome run_three_windows(const std::string& mode, unsigned seed) {
  std::mt19937 random(seed);
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  TokenWorld world;
  world.policy(std::format("tokenRotation: {{mode: '{}', maxConcurrent: {}}}", mode, kMostAtOnce));
  add_fleet(world);
  Outcome outcome;
  for (const Time end = world.now + 24h * 80; world.now < end;) {
    // All that a restart or a lost state directory takes from a pass is its cache and, at first, its view.
    if (one_in(2)) world.cache = std::make_unique<Cache>();
    world.cluster_reachable = !one_in(6);
    world.publish();
    world.cluster_reachable = true;
    world.tick(world.handovers() > 0 ? 1h : 12h, !one_in(3), one_in(2));

    REQUIRE(world.handovers() <= kMostAtOnce);
    REQUIRE(world.users_of_withdrawn().empty());
    if (!outcome.first_expiry && !world.expired_in_store().empty()) outcome.first_expiry = world.now;
    if (!outcome.first_alert && nears_expiry(world)) outcome.first_alert = world.now;
    for (const auto& [path, token] : world.store) outcome.pushed.insert(token.object);
  }
  return outcome;
}

TEST_CASE("through three windows, the store never holds an expired token") {
  const Outcome outcome = run_three_windows("Managed", GENERATE(1U, 2U, 3U));
  CHECK(!outcome.first_expiry);
  CHECK(outcome.pushed.size() == 4 * kTokens);
}

TEST_CASE("without rotation the same run ends in expiry, and the alert comes first") {
  const Outcome outcome = run_three_windows("Off", 1);
  REQUIRE((outcome.first_alert && outcome.first_expiry));
  CHECK(*outcome.first_alert + 48h <= *outcome.first_expiry);
  CHECK(outcome.pushed.size() == kTokens);
}

}  // namespace
}  // namespace stackvend::test
