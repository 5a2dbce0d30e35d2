#include <catch2/catch_test_macros.hpp>

#include "render/ledger/ledger.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

World recorded_shop() {
  World world;
  world.stack("shop");
  world.settle();
  return world;
}

TEST_CASE("with the cluster down, empty or unready, nothing is withdrawn or rewritten") {
  World world = recorded_shop();
  world.cluster.set_condition("Stack/shop", "Ready", "False");
  CHECK_FALSE(world.pass());
  world.cluster_reachable = false;
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").reason == "ClusterUnknown");
  world.cluster_reachable = true;
  world.cluster = {};
  world.cache = std::make_unique<Cache>();
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").reason == "NotApplied");
}

TEST_CASE("an edit is not Ready until it is applied") {
  World world = recorded_shop();
  world.stack("shop", "displayName: Renamed");
  world.publish();
  CHECK(world.status("shop").reason == "NotApplied");
  CHECK(world.status("shop").children.front().differs_at == "spec.forProvider.name");
  world.settle();
  CHECK(world.status("shop").phase == Phase::Ready);
}

TEST_CASE("children that exist before the first pass are adopted whatever the gates say") {
  World world = recorded_shop();
  const FileMap before = world.manifests();
  world.cluster.set_condition("Stack/shop", "Ready", "False");
  world.output = MemoryTree();
  world.pass();
  CHECK(world.manifests() == before);
}

TEST_CASE("immutable fields are judged against the last accepted spec, however many commits go by") {
  for (const auto& [patch, field] : {std::pair{"region: prod-us-east-0", "spec.region"},
                                     {"usage: production", "spec.usage"},
                                     {"profile: other", "spec.profile"}}) {
    World world = recorded_shop();
    const FileMap before = world.output.files();
    for (const char* name : {"First", "Second"}) {
      world.stack("shop", std::format("{{{}, displayName: {}}}", patch, name));
      world.publish();
      CHECK(world.errors() == Strings{std::format("Immutable {}", field)});
      CHECK(world.output.files() == before);
    }
  }
}

TEST_CASE("a retention class can be neither added nor dropped") {
  World world = recorded_shop();
  world.policy("retentionProfiles: {long: {contents: x, matchers: [a=b]}}");
  world.stack("archive", "retention: {class: long}");
  world.settle();
  CHECK(world.for_provider("Pipeline/archive-retention-fanout")["configType"] == "ALLOY");
  world.stack("shop", "retention: {class: long}");
  world.stack("archive");
  CHECK_FALSE(world.pass());
  CHECK(world.errors() == Strings(2, "Immutable spec.retention.class"));
}

TEST_CASE("a UID lasts through edits and moves, and a name used again gets another") {
  World world = recorded_shop();
  const std::string uid = world.status("shop").uid;
  CHECK(uid.size() == 36);
  const FileMap before = world.manifests();
  world.files["enabled/moved/deep/stack.yml"] = world.files["enabled/shop/request.yaml"];
  world.remove("shop");
  world.settle();
  CHECK(world.status("shop").uid == uid);
  CHECK(world.manifests() == before);

  const auto file = world.files.extract("enabled/moved/deep/stack.yml");
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
  world.files[file.key()] = file.mapped();
  world.settle();
  CHECK(world.status("shop").uid != uid);
  CHECK(world.status("shop").left_behind.empty());
  CHECK(world.manifests() == before);
}

TEST_CASE("other settings or another cluster stop the pass until they are rebound") {
  World world = recorded_shop();
  world.settings.cluster = "first";
  CHECK(world.pass());
  world.settings.cluster.reset();
  CHECK_FALSE(world.pass());
  for (const RenderSettings& other : {RenderSettings{.cluster = "second"},
                                      {.source_branch = "trunk"},
                                      {.default_namespace = "x"},
                                      {.api_group = "x.org"}}) {
    world.settings = other;
    CHECK_FALSE(world.pass());
    CHECK(world.last.stop.value().cause == Stop::Cause::Rebind);
  }
  world.settings = {.cluster = "second", .rebind = true};
  CHECK(world.pass());
  CHECK(read_binding(world.output).value().cluster == "second");
}

TEST_CASE("a ledger that is newer, or does not say what it belongs to, stops the pass") {
  for (const auto& [change, cause] : {std::pair{Changes{{kBindingPath, R"({"format": 2})"}}, Stop::Cause::NewerLedger},
                                      {Changes{{kBindingPath, std::nullopt}}, Stop::Cause::DamagedLedger},
                                      {Changes{{kBindingPath, "{"}}, Stop::Cause::DamagedLedger}}) {
    World world = recorded_shop();
    world.output = world.output.with(change);
    CHECK_FALSE(world.pass());
    CHECK(world.last.stop.value().cause == cause);
  }
}

TEST_CASE("request text cannot spell Argo CD's skip marker in any file") {
  World world;
  const std::string name = "x +argocd:skip-file-rendering";
  world.stack("shop", "displayName: '" + name + "'");
  world.settle();
  for (const auto& [path, content] : world.output.files()) CHECK(content.find("+argocd:") == std::string::npos);
  CHECK(world.for_provider("Stack/shop")["name"] == name);
}

}  // namespace
}  // namespace stackvend::test
