#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/consumers.hpp"
#include "tests/support/token_world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

struct Revoking : TokenWorld {
  Revoking() {
    policy("{accessRemoval: Revoke, tokenRotation: {mode: Managed}}");
    stack("shop", "baselineDashboards: {enabled: false}");
    team("ops");
    settle();
    tick(1s);
    cluster.on_prune = [this](const Json& live) {
      if (permits_delete(live)) deleted.push_back(name_of(live));
    };
  }

  static bool permits_delete(const Json& object) {
    return std::ranges::count(value_at(object, "/spec/managementPolicies"), Json("Delete")) > 0;
  }
  static std::string token(int generation) {
    return "StackServiceAccountRotatingToken/" + of_generation("shop-admin", generation);
  }
  void team(const std::string& name, const std::string& role = "reader") {
    request("GrafanaTeamAccess", name,
            "{stackRef: {name: shop}, team: {name: " + name + "}, customRoles: [" +
                (role.empty() ? "" : "{name: R, uid: " + role + ", permissions: [{action: a}]}") + "]}");
  }
  void rotate_now(const std::string& fields) {
    policy("tokenRotation: {rotateNow: [{namespace: grafana-vending, " + fields + "}]}");
    settle();
    tick(10s);
  }
  Json left_behind() const { return as_json(status("shop")).at("leftBehind"); }

  Strings deleted;  // in Grafana
};

}  // namespace

TEST_CASE("a removed claim's children are seen to permit Delete before they go, grants first") {
  Revoking world;
  CHECK(!Revoking::permits_delete(world.manifest("Team/ops-team")));
  const std::size_t published = world.manifests().size();
  world.remove("ops");
  world.publish();
  CHECK(world.manifests().size() == published);
  CHECK_THAT(world.status("ops").message, ContainsSubstring("Revoking: waiting for Argo CD"));

  world.cluster_reachable = false;
  world.step();
  CHECK(world.manifests().size() == published);
  world.cluster_reachable = true;
  world.publish();
  CHECK(world.manifests().size() == published - 1);
  world.settle();
  REQUIRE(world.deleted.size() == 3);
  CHECK(world.deleted.front().starts_with("RoleAssignmentItem/"));
  CHECK(world.last.requests.size() == 1);
}

TEST_CASE("a revocation that is taken back deletes nothing, however late Argo CD is") {
  Revoking world;
  world.remove("ops");
  world.publish();
  const MemoryTree permitting = world.output;
  if (GENERATE(true, false)) {
    world.team("ops");
    world.publish();
    CHECK(!Revoking::permits_delete(world.manifest("Team/ops-team")));
    world.remove("ops");
  }
  world.policy("accessRemoval: Retain");
  world.publish();
  world.cluster.sync(permitting, world.now);
  world.settle();
  CHECK(world.deleted.empty());
  CHECK(world.status("ops").phase == Phase::Removed);
  CHECK(world.shown("ops").at("remainingAccess") == Json::array({"team ops has role R"}));
}

TEST_CASE("removed claims and dropped roles count towards removalLimit together") {
  Revoking world;
  world.policy("removalLimit: 1");
  world.stack("maps");
  world.request("GrafanaTeamAccess", "far", "{stackRef: {name: maps}, team: {name: Far}}");
  world.settle();
  const FileMap before = world.manifests();
  world.remove("far");
  world.team("ops", "");
  world.settle();
  CHECK(world.status("far").reason == "RemovalHeld");
  CHECK(world.status("ops").reason == "RemovalLimit");
  CHECK(world.manifests() == before);
  world.policy("removalLimit: 2");
  world.publish();
  CHECK(world.status("ops").reason == "Revoking");
  world.settle();
  CHECK(world.deleted.size() == 3);
  CHECK(world.status("ops").phase == Phase::Ready);
}

TEST_CASE("a rename, or a slip in accessRemoval, holds the removal of a claim") {
  Revoking world;
  const FileMap before = world.manifests();
  world.remove("ops");
  GENERATE(true, false) ? world.team("operations") : world.policy("accessRemoval: revoke");
  world.settle();
  CHECK(world.status("ops").reason == "RemovalHeld");
  CHECK(world.manifests() == before);
}

TEST_CASE("nobody takes over a role until its revocation has ended") {
  Revoking world;
  world.team("ops", "");
  world.team("other");
  world.publish();
  for (int steps = 0; steps < 9 && world.deleted.size() < 2; ++steps, world.step())
    CHECK(world.status("other").reason == "AlreadyOwned");
  world.settle();
  CHECK(world.status("other").phase == Phase::Ready);
}

TEST_CASE("a leak waits for no overlap, earlier handover or refusal, and takes no other token with it") {
  Revoking world;
  world.rotate_now("name: shop-admin");
  if (GENERATE(false, true)) world.stack("shop", "typo: 1");
  world.rotate_now("name: shop-admin-g2, revoke: true");
  CHECK(world.deleted == Strings{Revoking::token(2)});
  CHECK(world.store.at("/platform/grafana-cloud/stacks/acme/development/shop").object == Revoking::token(3));
  CHECK(!world.manifest(Revoking::token(1)).is_null());

  world.stack("shop", "baselineDashboards: {enabled: false}");
  world.finish_handovers();
  CHECK(world.deleted.size() == 1);
  CHECK(world.manifest("ExternalSecret/shop-provider-credentials").at("metadata").at("annotations").at("force-sync") ==
        "shop-admin-g2");
  CHECK(world.left_behind() ==
        Json::array({"StackServiceAccountRotatingToken shop-admin, valid until 2030-01-31T00:00:20Z"}));
  world.now = *parse_time("2030-01-31T00:00:20Z");
  world.publish();
  CHECK(world.left_behind().empty());
}

TEST_CASE("a consumer's leaked token is revoked too") {
  Revoking world;
  consumer_profile(world);
  world.request("GrafanaStackConsumer", "reader", "{profile: reader, stack: {slug: central, region: prod-eu-west-0}}");
  world.settle();
  const std::string name = std::ranges::find(world.status("reader").children, true, &ChildStatus::is_token)->key.name;
  world.rotate_now("revoke: true, name: " + name);
  CHECK(world.deleted == Strings{"AccessPolicyRotatingToken/" + name});
  CHECK(world.status("reader").phase == Phase::Ready);
}

TEST_CASE("a token whose provider cannot take up deleteOnDestroy is not reported as revoked") {
  Revoking world;
  world.policy("tokenRotation: {rotateNow: [{namespace: grafana-vending, name: shop-admin, revoke: true}]}");
  world.publish();
  for (int steps = 0; steps < 6; ++steps) {
    world.cluster.sync(world.output, world.now);
    world.cluster.run_controllers(world.now += 10s);
    world.cluster.edit(Revoking::token(1), [](Json& live) { live["status"]["atProvider"]["deleteOnDestroy"] = false; });
    world.publish();
  }
  CHECK_THAT(world.status("shop").message, ContainsSubstring("to take up deleteOnDestroy"));

  world.now += 600h;
  world.cluster.set_condition(Revoking::token(1), "Synced", "False");
  world.settle();
  CHECK(world.deleted == Strings{Revoking::token(1)});
  CHECK(world.left_behind().size() == 1);
  CHECK_THAT(to_string(world.last.unowned.at(0)), ContainsSubstring("is not known to be revoked"));
}

}  // namespace stackvend::test
