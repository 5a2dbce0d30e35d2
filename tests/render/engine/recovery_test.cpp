#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

void start_bound(World& world) {
  world.compares_with_undivided = true;
  world.settings.cluster = "first";
  world.stack("shop");
  world.settle();
}

void rebind(World& world) {
  world.settings.cluster = "second";
  world.settings.rebind = true;
  world.cache = std::make_unique<Cache>();
  world.publish();
  world.settings.rebind = false;
}

std::string name_in(const Json& object) {
  return text_at(object, "/metadata/annotations/crossplane.io~1external-name");
}

TEST_CASE("a new cluster gets the recorded names and new tokens, whatever the source says and the view shows") {
  World world;
  start_bound(world);
  const std::string account = name_in(world.cluster.live("StackServiceAccount/shop-admin"));
  REQUIRE_FALSE(account.empty());
  const FileMap source = world.files;
  const bool is_in_view = GENERATE(true, false);
  SECTION("accepted") {}
  SECTION("refused") { world.stack("shop", "regoin: x"); }
  SECTION("frozen") { world.policy("{freeze: {reason: Launch}, outputSecretPrefix: /moved}"); }
  SECTION("under a broken policy") { world.files["platform/broken.yaml"] = "a: ["; }
  world.cluster = {};
  world.cluster_reachable = is_in_view;
  rebind(world);
  CHECK(name_in(world.manifest("StackServiceAccount/shop-admin")) == account);
  CHECK(world.manifest("StackServiceAccountRotatingToken/shop-admin").is_null());
  CHECK(world.manifest("PushSecret/shop-credentials")["spec"]["selector"]["secret"]["name"] ==
        world.manifest("StackServiceAccountRotatingToken/shop-admin-g2")["spec"]["writeConnectionSecretToRef"]["name"]);

  world.cluster_reachable = true;
  world.settle();
  world.files = source;
  world.settle();
  CHECK(world.status("shop").phase == Phase::Ready);
  CHECK(world.status("shop").left_behind.size() == 3);
  CHECK(name_in(world.manifest("StackServiceAccount/shop-admin")) == account);
}

TEST_CASE("a cluster that a backup has filled needs nothing") {
  World world;
  start_bound(world);
  const FileMap before = world.manifests();
  rebind(world);
  CHECK(world.manifests() == before);
}

TEST_CASE("a deletion that loses its cluster is not reported as done") {
  World world;
  start_bound(world);
  world.authorize("shop");
  world.stack("shop", "lifecycle: {externalResources: Delete}");
  world.settle();
  world.files.erase("enabled/shop/request.yaml");
  world.publish();
  const bool stack_withdrawn = GENERATE(false, true);
  while (stack_withdrawn && !world.manifest("Stack/shop").is_null()) world.step();
  REQUIRE(world.stage("shop") == "Deleting");
  world.cluster = {};
  world.cluster.on_prune = [](const Json& live) { CHECK(value_at(live, "/spec/managementPolicies/0") != Json("*")); };
  rebind(world);
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
  CHECK(std::ranges::count(world.status("shop").left_behind, "Stack", &LeftBehind::kind) == 1);
}

}  // namespace
}  // namespace stackvend::test
