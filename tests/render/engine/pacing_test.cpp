#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kMoved = "outputSecretPrefix: /moved";
constexpr const char* kSmall = "baselineDashboards: {enabled: false}, telemetryAccess: {enabled: false}";

void small_stack(World& world, const std::string& slug, const std::string& more = "") {
  const char* usage = slug.starts_with("prod") ? "production" : "development";
  world.stack(slug, std::format("{{usage: {}, {}, {}}}", usage, kSmall, more));
}

void start_fleet(World& world, const std::string& policy, const Strings& slugs = {"deva", "devb", "devc", "proda"}) {
  world.compares_with_undivided = true;
  world.policy(policy);
  for (const std::string& slug : slugs) small_stack(world, slug);
  world.settle();
}

Strings moved_stacks(const World& world) {
  Strings slugs;
  for (const RequestStatus& request : world.last.requests)
    if (world.manifest("PushSecret/" + request.id.name + "-credentials").dump().find("/moved/") != std::string::npos)
      slugs.push_back(request.id.name);
  return slugs;
}

void wait(World& world, std::chrono::seconds span) {
  world.now += span;
  world.settle();
}

const std::string kRollout = "rollout: {order: [development, production], batch: 2, soak: 1h}";

TEST_CASE("a rollout takes one usage after another, each batch after the last has soaked") {
  World world;
  start_fleet(world, kRollout);
  CHECK(world.status("proda").phase == Phase::Ready);
  CHECK_FALSE(world.last.pacing.rollout);
  world.policy(kMoved);
  world.settle();
  CHECK(moved_stacks(world) == Strings{"deva", "devb"});
  CHECK(world.status("proda").reason == "RolloutPending");
  CHECK(as_json(world.last.pacing) ==
        yaml("rollout: {waiting: 2, done: 0, batch: [grafana-vending/deva, grafana-vending/devb], haltedBy: []}"));
  wait(world, 50min);
  CHECK(moved_stacks(world).size() == 2);
  wait(world, 10min);
  CHECK(moved_stacks(world) == Strings{"deva", "devb", "devc"});
  wait(world, 1h);
  CHECK(moved_stacks(world).size() == 4);
  wait(world, 1h);
  CHECK_FALSE(world.last.pacing.rollout);
  CHECK_FALSE(world.last.refused());
}

TEST_CASE("a batch that is not seen on its new manifests is followed by none") {
  World world;
  start_fleet(world, kRollout);
  world.policy(kMoved);
  world.cluster_reachable = GENERATE(true, false);
  for (int hours = 0; hours < 3; ++hours, world.now += 2h) world.publish();
  CHECK(moved_stacks(world) == Strings{"deva", "devb"});
}

TEST_CASE("a stack of an earlier batch that degrades halts the rollout, and a revert undoes it at once") {
  World world;
  start_fleet(world, kRollout);
  const FileMap before = world.manifests(), source = world.files;
  world.policy(kMoved);
  world.settle();
  wait(world, 1h);
  world.cluster.set_condition("Stack/deva", "Synced", "False");
  wait(world, 5h);
  CHECK(moved_stacks(world).size() == 3);
  CHECK(world.last.pacing.rollout.value_or(RolloutProgress()).halted_by == Strings{"grafana-vending/deva"});
  SECTION("reverted") {
    world.files = source;
    world.pass();
    CHECK(world.manifests() == before);
    CHECK_FALSE(world.last.pacing.rollout);
    world.policy(kMoved);
    world.publish();
    CHECK(moved_stacks(world).size() == 2);
  }
  SECTION("mended, after which it soaks anew") {
    world.cluster.release("Stack/deva");
    world.settle();
    CHECK(moved_stacks(world).size() == 3);
    wait(world, 1h);
    CHECK(moved_stacks(world).size() == 4);
  }
}

TEST_CASE("an edited request takes the change early, and a new one gets to Ready meanwhile") {
  World world;
  start_fleet(world, kRollout);
  world.policy(kMoved);
  world.settle();
  small_stack(world, "proda", "displayName: Edited");
  small_stack(world, "prodb");
  world.settle();
  CHECK(moved_stacks(world) == Strings{"deva", "devb", "proda", "prodb"});
  CHECK(world.status("prodb").phase == Phase::Ready);
}

TEST_CASE("a rollout that comes with the change stages it, and a revert of that change alone is known") {
  World world;
  start_fleet(world, "{}");
  world.policy("{" + kRollout + ", " + kMoved + "}");
  world.settle();
  wait(world, 1h);
  CHECK(moved_stacks(world).size() == 3);
  world.policy("outputSecretPrefix: null");
  world.pass();
  CHECK(moved_stacks(world).empty());
}

TEST_CASE("a dependant stays Ready while its stack waits, and takes the change with it") {
  World world;
  world.policy(
      "k6LimitProfiles: [{usage: production, vuhMaxPerMonth: 9, vuMaxPerTest: 9, vuBrowserMaxPerTest: 9, "
      "durationMaxPerTest: 9, allowedLoadZones: [a]}]");
  world.request("GrafanaK6Project", "load",
                "{stackRef: {name: proda}, grafanaUser: user, usage: production, allowedLoadZones: [a]}");
  world.request("GrafanaTeamAccess", "ops", "{stackRef: {name: proda}, team: {name: Ops}}");
  start_fleet(world, kRollout, {"deva", "proda"});
  REQUIRE(world.status("load").phase == Phase::Ready);
  const Json push = world.manifest("PushSecret/load-k6-credentials");
  world.policy(kMoved);
  world.settle();
  CHECK(world.status("ops").phase == Phase::Ready);
  CHECK(world.manifest("PushSecret/load-k6-credentials") == push);
  wait(world, 1h);
  CHECK(world.manifest("PushSecret/load-k6-credentials").dump().find("/moved/") != std::string::npos);
  wait(world, 1h);
  CHECK_FALSE(world.last.pacing.rollout);
}

TEST_CASE("a frozen usage keeps those after it waiting") {
  World world;
  start_fleet(world, kRollout);
  world.policy(std::string("{freeze: {reason: Launch, usages: [development]}, ") + kMoved + "}");
  world.settle();
  CHECK(moved_stacks(world).empty());
  CHECK(world.status("deva").reason == "Frozen");
  CHECK(world.status("proda").reason == "RolloutPending");
}

TEST_CASE("a freeze holds edits, new requests and removals of its usages until it ends") {
  World world;
  world.request("GrafanaTeamAccess", "ops", "{stackRef: {name: prodc}, team: {name: Ops}}");
  start_fleet(world, "{}", {"deva", "proda", "prodb", "prodc"});
  world.policy("freeze: {reason: Launch, usages: [production], until: '2030-01-02T00:00:00Z'}");
  small_stack(world, "deva", "displayName: Edited");
  world.settle();
  CHECK(world.for_provider("Stack/deva")["name"] == "Edited");
  const FileMap before = world.manifests();
  small_stack(world, "proda", "displayName: Edited");
  small_stack(world, "prodd");
  world.files.erase("enabled/prodb/request.yaml");
  world.request("GrafanaTeamAccess", "ops", "{stackRef: {name: prodc}, team: {name: Ops, members: [a@example.org]}}");
  world.settle();
  CHECK(world.manifests() == before);
  for (const char* name : {"proda", "prodb", "prodd", "ops"}) CHECK(world.status(name).reason == "Frozen");
  CHECK(world.status("proda").message == R"(A freeze holds this edit until 2030-01-02T00:00:00Z, for "Launch".)");
  CHECK(world.status("prodc").phase == Phase::Ready);
  CHECK(world.last.pacing.frozen == 4);
  CHECK_FALSE(world.last.refused());
  CHECK(world.last.wake_at == parse_time("2030-01-02T00:00:00Z"));

  wait(world, 24h);
  CHECK(world.for_provider("Stack/proda")["name"] == "Edited");
  CHECK(world.stage("prodb") == "Orphaned");
  CHECK(world.status("prodd").phase == Phase::Ready);
  CHECK_FALSE(world.last.pacing.freeze);
}

TEST_CASE("a freeze holds arming and a deletion that is under way, and never disarming") {
  World world;
  start_fleet(world, "{}", {"proda", "prodb", "prodc"});
  const std::string armed = "lifecycle: {externalResources: Delete}";
  for (const char* slug : {"proda", "prodb"}) {
    world.authorize(slug);
    small_stack(world, slug, armed);
  }
  small_stack(world, "prodc", armed);
  world.settle();
  world.files.erase("enabled/prodb/request.yaml");
  world.publish();
  world.policy("freeze: {reason: Launch}");
  world.authorize("prodc");
  small_stack(world, "proda");
  world.pass();
  CHECK(world.for_provider("Stack/proda")["deleteProtection"] == true);
  world.settle();
  CHECK(world.stage("prodc") == "None");
  CHECK(world.stage("prodb") == "Deleting");
  CHECK(world.cluster.has("Stack/prodb"));
  world.files.erase("platform/delete-prodb.yaml");
  world.pass();
  CHECK(world.for_provider("Stack/prodb")["deleteProtection"] == true);
}

TEST_CASE("a token is handed over and retired while its stack is frozen or waits for its turn") {
  World world;
  start_fleet(world, "rollout: {batch: 1, soak: 100h}", {"deva", "proda"});
  const std::string holding = GENERATE("freeze: {reason: Launch}", "{}"), waiting = GENERATE(kMoved, "{}");
  world.policy(holding);
  world.policy(waiting);
  world.policy("tokenRotation: {mode: Managed, rotateNow: [{namespace: grafana-vending, name: proda-admin}]}");
  world.settle();
  CHECK(text_at(world.manifest("PushSecret/proda-credentials"), "/spec/selector/secret/name").ends_with("-g2"));
  world.now += 4h;
  world.cluster.release("ExternalSecret/proda-provider-credentials");
  world.settle();
  CHECK(world.manifest("StackServiceAccountRotatingToken/proda-admin").is_null());
  CHECK(std::ranges::count(moved_stacks(world), "proda") == 0);
  CHECK((world.status("proda").phase == Phase::Ready) == (waiting == "{}"));
}

TEST_CASE("a freeze or a rollout that cannot be read holds everything, and a misspelt usage is pointed out") {
  World world;
  start_fleet(world, "{}", {"deva", "proda"});
  const FileMap before = world.manifests();
  SECTION("unreadable") {
    world.policy("freeze: {reason: Launch, until: Monday}");
    world.files.erase("enabled/deva/request.yaml");
    world.policy(kMoved);
    world.settle();
    CHECK(world.last.refused());
    CHECK(world.manifests() == before);
  }
  SECTION("misspelt") {
    world.policy("{freeze: {reason: Launch, usages: [prod]}, rollout: {batch: 1, order: [dev]}}");
    world.pass();
    CHECK(world.warnings() == Strings{"MatchesNothing spec.freeze", "MatchesNothing spec.rollout"});
  }
}

}  // namespace
}  // namespace stackvend::test
