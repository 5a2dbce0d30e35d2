#include <catch2/catch_test_macros.hpp>

#include "render/base/text.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kStack = "GrafanaCloudStackRequest";
constexpr const char* kShop = "enabled/shop/request.yaml";

World with_stacks(const Strings& slugs) {
  World world;
  for (const std::string& slug : slugs) world.stack(slug);
  world.settle();
  return world;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

bool names_both(const Diagnostic& error, const std::string& here, const std::string& there) {
  return error.where.file == here && error.message.find(there) != std::string::npos;
}

TEST_CASE("one commit breaks a request and edits another: the edit ships, and the broken one keeps its children") {
  World world = with_stacks({"shop", "blog"});
  const Json before = world.manifest("Stack/shop");
  world.files[kShop] = replaced(world.files[kShop], "  region", "\tregion");
  world.stack("blog", "displayName: Renamed");
  world.settle();
  CHECK(world.for_provider("Stack/blog")["name"] == "Renamed");
  CHECK(world.manifests().size() == 38);
  CHECK(world.manifest("Stack/shop") == before);
  CHECK(world.status("shop").phase == Phase::Refused);
  CHECK(world.status("shop").message.starts_with(std::string(kShop) + ":9:"));
}

TEST_CASE("all of a request's errors come together, each at its place") {
  World world;
  world.files[kShop] = R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata: {name: shop}
spec:
  slug: shop
  displayName: 1.10
  organization: acme
  region: prod-eu-west-9
  usage: development
  plugin: []
)";
  world.publish();
  Strings lines;
  for (const Diagnostic& error : world.last.diagnostics) lines.push_back(to_string(error));
  CHECK(
      lines ==
      Strings{
          "enabled/shop/request.yaml:6:16: spec.displayName: must be a string, but is a number. Put the value in "
          "quotes. [WrongType]",
          R"(enabled/shop/request.yaml:8:11: spec.region: "prod-eu-west-9" is not allowed by organization acme. Did you mean prod-eu-west-0? [NotAllowedByPolicy])",
          "enabled/shop/request.yaml:10:3: spec.plugin: is not a known field. Did you mean plugins? [UnknownField]"});
}

TEST_CASE("a typo is no removal") {
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{{"StackRequest", "StackReqest"},
                                                                                 {"v1beta1", "v1"},
                                                                                 {"name: shop", "name: shpo"},
                                                                                 {"name: shop", "name: Shop"},
                                                                                 {"metadata:", "metdata:"},
                                                                                 {"kind:", "Kind:"},
                                                                                 {"grafana-vending", "grafana-vendng"},
                                                                                 {"namespace:", "namepsace:"},
                                                                                 {"spec:", "spce:"},
                                                                                 {"Test stack", "\"Test stack"}}) {
    CAPTURE(to);
    World world = with_stacks({"shop"});
    const FileMap before = world.output.files();
    world.files[kShop] = replaced(world.files[kShop], from, to);
    world.settle();
    CHECK(world.output.files() == before);
    CHECK(world.last.refused());
  }
}

TEST_CASE("no removal starts while something could hide the request") {
  World world = with_stacks({"shop", "blog"});
  const std::string shop = world.files[kShop];
  const FileMap healthy = [&] {
    world.remove("shop");
    return world.files;
  }();
  SECTION("a broken file elsewhere") { world.files["enabled/other/x.yaml"] = "a: ["; }
  SECTION("a kustomization that cannot be built") {
    world.files["enabled/other/kustomization.yaml"] = "resources: [missing.yaml]";
  }
  SECTION("a file directly in enabled/") { world.files["enabled/shop.yaml"] = shop; }
  SECTION("a missing separator") { world.files["enabled/blog/request.yaml"] += shop; }
  SECTION("enabled/ renamed") {
    std::erase_if(world.files, [](const auto& file) { return file.first.starts_with("enabled/"); });
  }
  world.settle();
  CHECK(world.manifests().size() == 38);
  CHECK(world.status("shop").reason == "RemovalHeld");
  CHECK(world.last.holds.size() == 1);

  world.files = healthy;
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
  CHECK(world.manifests().size() == 19);
  CHECK_FALSE(world.last.refused());
}

TEST_CASE("more removals than the limit are all held, until some return or the limit rises") {
  World world = with_stacks({"aaa", "bbb", "ccc"});
  world.policy("removalLimit: 2");
  for (const char* slug : {"aaa", "bbb", "ccc"}) world.remove(slug);
  CHECK_FALSE(world.pass());
  CHECK(world.last.holds.at(0).find("3 stacks are removed at once, and the limit is 2") != std::string::npos);
  SECTION("one returns") { world.stack("ccc"); }
  SECTION("the limit rises") { world.policy("removalLimit: 3"); }
  world.publish();
  CHECK(world.stage("aaa") == "Orphaning");
  CHECK(world.stage("bbb") == "Orphaning");
}

TEST_CASE("the default limit is five") {
  for (const int count : {5, 6}) {
    World world;
    const FileMap empty = world.files;
    for (int i = 0; i < count; ++i) world.stack(std::format("stack{}", i));
    world.publish();
    world.files = empty;
    CHECK(world.pass() == (count == 5));
  }
}

TEST_CASE("the established owner keeps an identity, and the newcomer is refused with both files named") {
  World world = with_stacks({"shop"});
  world.files["enabled/aaa/copy.yaml"] = request_text(kStack, "shop", stack_spec("shop", "displayName: Copy"));
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").phase == Phase::Ready);
  REQUIRE(world.errors() == Strings{"DuplicateRequest metadata.name"});
  CHECK(names_both(world.last.diagnostics[0], "enabled/aaa/copy.yaml", kShop));
}

TEST_CASE("a slug has one owner across namespaces") {
  World world;
  const auto claim_in = [&](const std::string& in_namespace) {
    world.files["enabled/" + in_namespace + "/stack.yaml"] =
        request_text(kStack, "shop", stack_spec("shop"), in_namespace);
    world.publish();
  };
  SECTION("the established one keeps it, even while it is refused") {
    world.stack("shop");
    world.publish();
    claim_in("aaa");
    REQUIRE(world.errors() == Strings{"AlreadyOwned metadata.name"});
    CHECK(names_both(world.last.diagnostics[0], "enabled/aaa/stack.yaml", kShop));
    CHECK(world.last.diagnostics[0].message.starts_with("slug shop belongs to"));
    world.stack("shop", "usage: nonsense");
    CHECK_FALSE(world.pass());
  }
  SECTION("two newcomers are both refused") {
    world.stack("shop");
    claim_in("aaa");
    CHECK(world.errors() == Strings(2, "AlreadyOwned metadata.name"));
    CHECK(world.manifests().empty());
  }
}

TEST_CASE("two new documents with one identity are both refused") {
  World world;
  world.stack("shop");
  world.files["enabled/other/copy.yaml"] = world.files[kShop];
  world.publish();
  CHECK(world.errors() == Strings(2, "DuplicateRequest metadata.name"));
  CHECK(world.manifests().empty());
}

TEST_CASE("the longest plugin slug still gives a usable file name") {
  World world;
  world.stack("shop", "plugins: [{slug: " + std::string(128, 'a') + "}, {slug: sso}]");
  world.settle();
  CHECK(world.status("shop").phase == Phase::Ready);
  for (const auto& [path, content] : world.manifests()) CHECK(path.size() - path.rfind('/') < 255);
}

TEST_CASE("a listed namespace takes requests only from its directories") {
  World world;
  world.policy("namespaceOwners: [{namespace: pay, paths: ['enabled/pay-*']}]");
  world.files["enabled/pay-one/deep/stack.yaml"] = request_text(kStack, "one", stack_spec("one"), "pay");
  world.files["enabled/other/stack.yaml"] = request_text(kStack, "two", stack_spec("two"), "pay");
  // An outsider's copy does not even block the rightful newcomer.
  world.files["enabled/other/copy.yaml"] = world.files["enabled/pay-one/deep/stack.yaml"];
  world.stack("shop");
  world.publish();
  CHECK(world.errors() == Strings(2, "NamespaceNotOwned metadata.namespace"));
  CHECK(world.status("one").phase == Phase::Progressing);
  CHECK(world.status("two").phase == Phase::Refused);
  CHECK(world.status("shop").phase == Phase::Progressing);
}

TEST_CASE("globs keep * within a directory name") {
  CHECK(matches_glob("enabled/pay-a", "enabled/pay-?"));
  CHECK(matches_glob("enabled/pay-a", "**/pay-*"));
  CHECK_FALSE(matches_glob("enabled/pay-a", "*"));
  CHECK_FALSE(matches_glob("enabled/xpay-a", "enabled/pay-*"));
}

TEST_CASE("policy, Secrets and provider objects under enabled/ are refused, and never quoted") {
  World world;
  world.stack("shop");
  world.files["enabled/shop/more.yaml"] = R"(
{apiVersion: platform.example.org/v1beta1, kind: GrafanaVendingConfig, metadata: {name: a}, spec: {outputSecretPrefix: /mine}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b}, stringData: {token: hunter2}}
---
{apiVersion: cloud.grafana.m.crossplane.io/v1alpha1, kind: Stack, metadata: {name: c}}
)";
  world.publish();
  CHECK(world.errors() == Strings{"PolicyInEnabled kind", "NotARequest kind", "NotARequest kind"});
  CHECK(world.shown("shop")["outputSecretPath"] == "/platform/grafana-cloud/stacks/acme/development/shop");
  for (const Diagnostic& error : world.last.diagnostics) CHECK(to_string(error).find("hunter2") == std::string::npos);
}

TEST_CASE("what a cluster adds to a request is ignored, its UID too") {
  World world;
  world.stack("shop");
  world.files[kShop] = replaced(world.files[kShop], "  name: shop", "  name: shop\n  uid: chosen\n  labels: {a: 1}") +
                       "  crossplane: {x: 1}\nstatus: {y: 2}\n";
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.status("shop").uid != "chosen");
}

TEST_CASE("the last request's directory stays, with its README, until its last object is seen gone") {
  World world = with_stacks({"shop"});
  world.remove("shop");
  world.cluster.stuck = {"Folder/shop-billing"};
  world.settle();
  CHECK(world.manifests().empty());
  CHECK(world.output.find("manifests/grafana-vending/shop/README.md"));
  CHECK(world.stage("shop") == "Orphaning");
  world.cluster.stuck.clear();
  world.settle();
  CHECK_FALSE(world.output.find("manifests"));
  CHECK(world.status("shop").phase == Phase::Removed);
}

}  // namespace
}  // namespace stackvend::test
