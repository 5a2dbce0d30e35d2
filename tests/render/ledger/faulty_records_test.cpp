#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "render/ledger/ledger.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

struct TwoArmedStacks : World {
  const std::string shop_record = record_path({"GrafanaCloudStackRequest", "grafana-vending", "shop"});

  TwoArmedStacks() {
    compares_with_undivided = true;
    for (const char* slug : {"shop", "maps"}) stack(slug, "baselineDashboards: {enabled: false}");
    settle();
    for (const char* slug : {"shop", "maps"}) {
      authorize(slug);
      stack(slug, "{baselineDashboards: {enabled: false}, lifecycle: {externalResources: Delete}}");
    }
    settle();
  }

  void patch_record(const std::string& patch) {
    Json record = Json::parse(output.files().at(shop_record));
    record.merge_patch(yaml(patch));
    output = output.with({{shop_record, record.dump()}});
  }
  bool is_protected(const std::string& slug) const { return for_provider("Stack/" + slug).at("deleteProtection"); }
  void check_that_the_other_disarms() {
    files.erase("platform/delete-maps.yaml");
    publish();
    CHECK_FALSE(last.stop);
    CHECK(is_protected("maps"));
  }
};

TEST_CASE_METHOD(TwoArmedStacks, "a record that lacks a defaulted key reads as if it had the default") {
  patch_record(
      GENERATE("spec: {profile: null}", "spec: {sso: null}", "spec: {products: {databaseObservability: null}}"));
  const FileMap published = manifests();
  publish();
  CHECK(errors().empty());
  CHECK(manifests() == published);
  CHECK(stage("shop") == "ClaimsCleared");
}

TEST_CASE_METHOD(TwoArmedStacks, "a record that its kind fails on holds and disarms that request alone") {
  patch_record(GENERATE("spec: {displayName: null}", "spec: {plugins: [7]}", "memory: {state of token shop-admin: x}"));
  if (GENERATE(false, true)) remove("shop");
  const MemoryTree source(files);
  const Plan plan = make_plan({.source = source, .output = &output, .observed = cluster.view(), .now = now}, nullptr);
  CHECK(plan.refused);
  CHECK(plan.count(Effect::Disarm) == 1);
  publish();
  CHECK(status("shop").reason == "InternalError");
  CHECK(is_protected("shop"));
  check_that_the_other_disarms();
}

TEST_CASE_METHOD(TwoArmedStacks, "a lost manifest holds that request alone, and the rest of it is disarmed") {
  output = output.with({{"manifests/grafana-vending/shop/pushsecret-shop-credentials.yaml", std::nullopt}});
  stack("shop", "typo: 1");
  publish();
  CHECK(status("shop").phase == Phase::Refused);
  CHECK(is_protected("shop"));
  check_that_the_other_disarms();
}

TEST_CASE_METHOD(TwoArmedStacks, "a record that cannot be read holds its request and all removals, and nothing else") {
  const std::string text = GENERATE("{", "{}");
  output = output.with({{shop_record, text}, {"ledger/requests/stray", "x"}});
  if (GENERATE(false, true)) remove("shop");
  const Json published = manifest("Stack/shop");
  check_that_the_other_disarms();
  CHECK(status("shop").reason == "DamagedRecord");

  remove("maps");
  files["enabled/other/request.yaml"] = request_text("GrafanaCloudStackRequest", "shop", stack_spec("shop"), "other");
  publish();
  CHECK(status("maps").reason == "RemovalHeld");
  CHECK(std::ranges::count(errors(), "AlreadyOwned metadata.name") == 1);
  CHECK(manifest("Stack/shop") == published);
  CHECK(output.files().at(shop_record) == text);
}

TEST_CASE("two types of one kind have different files, and the released paths stay") {
  const auto file_of = [](const char* area, const char* kind) {
    const Record record{.id = {"Kind", "ns", "a"}, .unit = "shop"};
    return manifest_path(record,
                         {.type = {area + std::string(".grafana.m.crossplane.io"), "v1alpha1", kind}, .name = "x"});
  };
  CHECK(file_of("k6", "Schedule") == "manifests/ns/shop/schedule-x.yaml");
  CHECK(file_of("oncall", "Schedule") == "manifests/ns/shop/schedule.oncall-x.yaml");
  for (const char* area : {"k6", "sm"}) CHECK(file_of(area, "Installation") == "manifests/ns/shop/installation-x.yaml");
}

}  // namespace
}  // namespace stackvend::test
