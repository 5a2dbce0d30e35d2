#include <catch2/catch_test_macros.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

Json ladder_spec() {
  Json spec = yaml("{promotionDirection: forward, repository: {url: 'https://git.example.org/c', path: grafana}}");
  for (const char* key : {"organization", "region"}) spec[key] = stack_spec("any")[key];
  for (const std::string name : {"a", "b", "c"})
    spec["rungs"].push_back({{"name", name},
                             {"slug", "shop" + name},
                             {"displayName", "Shop " + name},
                             {"usage", "development"},
                             {"branch", "env/" + name},
                             {"connectionRef", {{"name", "git"}}}});
  return spec;
}

void ladder(World& world, const Json& spec = ladder_spec(), const std::string& name = "promo") {
  world.files["enabled/" + name + "/request.yaml"] = request_text("GrafanaStackLadder", name, spec);
}

Json with(const std::string& pointer, const Json& value) {
  Json spec = ladder_spec();
  spec[Json::json_pointer(pointer)] = value;
  return spec;
}

World with_policy() {
  World world;
  world.policy("{ladderPolicy: {maxStacks: 3}}");
  return world;
}

World ready_ladder() {
  World world = with_policy();
  ladder(world);
  world.settle();
  return world;
}

void equal_stacks(World& world) {
  for (const std::string name : {"a", "b", "c"}) world.stack("shop" + name, "{displayName: Shop " + name + "}");
}

FileMap without_repositories(FileMap files) {
  std::erase_if(files, [](const auto& file) { return file.first.find("/repositoryv0alpha1-") != std::string::npos; });
  return files;
}

TEST_CASE("a rung is an ordinary stack, and a repository behind that stack's gate") {
  World world = with_policy();
  ladder(world);
  world.publish();
  CHECK(world.manifests().size() == std::size_t{3} * 6);
  CHECK(world.status("promo").phase == Phase::Progressing);
  CHECK(world.shown("promo")["rungs"][0]["ready"] == false);
  world.settle();
  CHECK(world.manifests().size() == std::size_t{3} * 20);
  CHECK(world.status("promo").phase == Phase::Ready);
  CHECK(world.shown("shopb")["ladder"] == "promo");
  CHECK(world.for_provider("RepositoryV0Alpha1/promo-b-repository") == yaml(R"(
    metadata: {uid: promo-b}
    spec:
      title: Shop b content
      description: Git-backed content for the b rung of ladder promo.
      type: github
      github: {url: "https://git.example.org/c", branch: env/b, path: grafana}
      connection: {name: git}
      sync: {enabled: true, target: folder, intervalSeconds: 60}
      workflows: [])"));
  CHECK(world.shown("promo")["rungs"][1] ==
        yaml("{name: b, stackName: shopb, branch: env/b, ready: true, sourceRung: a, drift: Unknown}"));

  World by_hand;
  equal_stacks(by_hand);
  by_hand.settle();
  CHECK(without_repositories(world.manifests()) == by_hand.manifests());
}

TEST_CASE("in reverse, the last rung is the source") {
  World world = with_policy();
  ladder(world, with("/promotionDirection", "reverse"));
  world.publish();
  const Json rungs = world.shown("promo")["rungs"];
  CHECK(rungs[0]["sourceRung"] == "b");
  CHECK(rungs[1]["sourceRung"] == "c");
  CHECK(rungs[2]["drift"] == "Source");
  CHECK_FALSE(rungs[2].contains("sourceRung"));
}

TEST_CASE("a failing child of a rung degrades the ladder, but only the Stack decides a rung's ready") {
  World world = ready_ladder();
  world.cluster.set_condition("RepositoryV0Alpha1/promo-b-repository", "Synced", "False");
  world.publish();
  CHECK(world.status("promo").phase == Phase::Degraded);
  CHECK(world.shown("promo")["rungs"][1]["ready"] == true);
}

TEST_CASE("one faulty rung refuses the whole ladder, at the ladder's own field") {
  const std::vector<std::pair<Json, std::string>> cases = {
      {with("/rungs/1/usage", "nonesuch"), "spec.rungs[1].usage"},
      {with("/rungs/2/connectionRef/name", "a b"), "spec.rungs[2].connectionRef.name"},
      {with("/rungs/2/slug", "shopa"), "spec.rungs"},
      {with("/rungs/2/name", "a"), "spec.rungs[2]"},
      {with("/organization", "nonesuch"), "spec.organization"},
      {with("/repository/url", "https://me:secret@git.example.org/c"), "spec.repository.url"}};
  for (const auto& [spec, field] : cases) {
    CAPTURE(field);
    World fresh = with_policy();
    ladder(fresh, spec);
    fresh.settle();
    CHECK(fresh.manifests().empty());
    REQUIRE_FALSE(fresh.status("promo").diagnostics.empty());
    CHECK(fresh.status("promo").diagnostics.front().field == field);
    CHECK(fresh.status("promo").message.find("secret") == std::string::npos);

    World world = ready_ladder();
    const FileMap before = world.manifests();
    Json edited = spec;
    edited["rungs"][0]["displayName"] = "Renamed";
    ladder(world, edited);
    world.settle();
    CHECK(world.manifests() == before);
    for (const RequestStatus& request : world.last.requests) CHECK(request.phase == Phase::Refused);
  }
}

TEST_CASE("rungs cannot be added, dropped, renamed, reordered or given another usage or profile") {
  Json dropped = ladder_spec(), swapped = ladder_spec(), added = with("/rungs/3", ladder_spec()["rungs"][0]);
  dropped["rungs"].erase(2);
  std::swap(swapped["rungs"][0], swapped["rungs"][1]);
  added["rungs"][3].update({{"name", "d"}, {"slug", "shopd"}});
  for (const Json& spec : {dropped, swapped, added, with("/rungs/0/name", "z"), with("/rungs/0/slug", "other"),
                           with("/rungs/0/usage", "production"), with("/rungs/0/profile", "other")}) {
    World world = ready_ladder();
    world.policy("{ladderPolicy: {maxStacks: 4}}");
    const FileMap before = world.manifests();
    ladder(world, spec);
    world.settle();
    CAPTURE(spec);
    CHECK(world.status("promo").reason == "Immutable");
    CHECK(world.manifests() == before);
    for (const RequestStatus& request : world.last.requests) CHECK(request.phase == Phase::Refused);
  }
}

TEST_CASE("maxStacks is a whole number that a ladder needs") {
  for (const auto& [value, accepted] : {std::pair{"3.0", true},
                                        {"3.5", false},
                                        {"'3'", false},
                                        {"0", false},
                                        {"2", false},
                                        {"1", false},
                                        {"null", false}}) {
    World world;
    world.policy(std::format("{{ladderPolicy: {{maxStacks: {}}}}}", value));
    ladder(world);
    world.publish();
    CAPTURE(value);
    CHECK(world.manifests().empty() != accepted);
  }
  World world;
  ladder(world);
  world.publish();
  CHECK(world.errors() == Strings{"NotInPolicy spec.rungs"});
}

TEST_CASE("the earlier owner keeps a slug") {
  SECTION("a stack, from a new ladder, also in another namespace") {
    for (const char* in_namespace : {"grafana-vending", "elsewhere"}) {
      World world = with_policy();
      world.request("GrafanaCloudStackRequest", "shopb", stack_spec("shopb").dump(), in_namespace);
      world.settle();
      const FileMap before = world.manifests();
      ladder(world);
      world.settle();
      CHECK(world.manifests() == before);
      CHECK(world.status("promo").diagnostics.at(0).field == "spec.rungs[1].slug");
    }
  }
  SECTION("a rung, from a new stack and a new ladder") {
    World world = ready_ladder();
    const FileMap before = world.manifests();
    world.stack("shopb");
    ladder(world, with("/rungs/0/slug", "free"), "second");
    world.settle();
    CHECK(world.manifests() == before);
    CHECK(world.status("promo").phase == Phase::Ready);
    CHECK(world.status("second").phase == Phase::Refused);
  }
}

TEST_CASE("rungs a and a-telemetry lose no child") {
  World world = with_policy();
  ladder(world, with("/rungs/1/name", "a-telemetry"));
  world.settle();
  CHECK(world.manifests().size() == std::size_t{3} * 20);
}

TEST_CASE("a rung takes claims like any stack") {
  World world = ready_ladder();
  world.request("GrafanaTeamAccess", "eng", "{stackRef: {name: shopb}, team: {name: Eng}}");
  world.settle();
  CHECK(world.status("eng").phase == Phase::Ready);
}

TEST_CASE("a long folder UID is warned of, on the rung") {
  World world = with_policy();
  ladder(world, with("/rungs/1/name", std::string(32, 'b')), "a-long-name");
  world.publish();
  CHECK(world.warnings() == Strings{"GrafanaMayReject spec.rungs[1].name"});
}

TEST_CASE("replacing a ladder by equal stack requests, and back, changes no stack child") {
  World world = ready_ladder();
  world.policy("{removalLimit: 0}");
  const FileMap before = world.manifests();
  const std::string uid = world.status("shopa").uid;
  Strings pruned;
  world.cluster.on_prune = [&](const Json& live) { pruned.push_back(live.at("kind")); };
  world.remove("promo");
  equal_stacks(world);
  world.settle();
  CHECK(world.manifests() == without_repositories(before));
  CHECK(pruned == Strings(3, "RepositoryV0Alpha1"));
  CHECK(world.status("shopa").uid == uid);
  CHECK_FALSE(world.shown("shopa").contains("ladder"));

  for (const char* slug : {"shopa", "shopb", "shopc"}) world.remove(slug);
  ladder(world);
  world.settle();
  CHECK(world.manifests() == before);
}

TEST_CASE("removing a ladder orphans its stacks, and each rung counts towards removalLimit") {
  World world = ready_ladder();
  const FileMap before = world.manifests();
  world.policy("{removalLimit: 2}");
  world.remove("promo");
  world.settle();
  CHECK(world.manifests() == before);
  CHECK(world.status("promo").reason == "RemovalHeld");
  world.policy("{removalLimit: 3}");
  world.settle();
  CHECK(world.manifests().empty());
  CHECK(world.stage("shopa") == "Orphaned");
}

TEST_CASE("a typo in a ladder's kind removes no rung") {
  World world = ready_ladder();
  const FileMap before = world.manifests();
  world.files["enabled/promo/request.yaml"] = request_text("GrafanaStackLader", "promo", ladder_spec());
  world.settle();
  CHECK(world.manifests() == before);
}

}  // namespace
}  // namespace stackvend::test
