#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kChecksFile = "enabled/shop/checks.yaml";
constexpr const char* kTestsFile = "enabled/shop/tests.yaml";

std::string checks_of(const std::string& stack, const std::string& name) {
  return request_text("GrafanaSyntheticMonitoring", name,
                      yaml("{stackRef: {name: " + stack +
                           "}, checks: [{name: up, type: http, http: {method: GET}, target: 'https://example.org', "
                           "frequencySeconds: 600, probeNames: [a]}]}"));
}

std::string tests_named(const std::string& name, const std::string& in_namespace = "grafana-vending") {
  return request_text("GrafanaK6Project", name,
                      yaml("{stackRef: {name: shop}, grafanaUser: user, usage: development, allowedLoadZones: [a], "
                           "loadTests: [{name: a, vus: 1, durationSeconds: 1, loadZones: [], workload: {httpGet: {url: "
                           "'https://example.org'}}}]}"),
                      in_namespace);
}

// A stack whose checks and load tests are deleted in Grafana when their manifests go.
struct WithWorkloads : World {
  WithWorkloads() {
    compares_with_undivided = true;
    policy(
        "{k6LimitProfiles: [{usage: development, vuhMaxPerMonth: 9, vuMaxPerTest: 9, vuBrowserMaxPerTest: 9, "
        "durationMaxPerTest: 9, allowedLoadZones: [a]}], syntheticMonitoringBudgets: [{usage: development, "
        "maxApiChecks: 9, maxBrowserChecks: 9, maxProbeLocationsPerCheck: 9, minCheckIntervalSeconds: 9, "
        "browserExecutionWeight: 9, maxWeightedExecutionsPerHour: 99, verificationProbeName: a}]}");
    stack("shop", "baselineDashboards: {enabled: false}");
    files[kChecksFile] = checks_of("shop", "shop");
    files[kTestsFile] = tests_named("load");
    settle();
    REQUIRE((cluster.has("Check/shop-up") && cluster.has("LoadTest/load-load-test-a")));
  }

  // Publishes a slip and then mends it: it is reported, and no manifest changes.
  void survives(const std::function<void()>& slip, const std::string& code) {
    const FileMap sound = files, published = manifests();
    slip();
    settle();
    CHECK(manifests() == published);
    CHECK(last.refused());
    CHECK_THAT(join(errors(), " ") + join(last.holds, " "), ContainsSubstring(code));
    files = sound;
    settle();
    CHECK(manifests() == published);
    CHECK_FALSE(last.refused());
  }
};

TEST_CASE_METHOD(WithWorkloads, "a typo in a kustomization's namespace removes nothing") {
  survives(
      [&] {
        files["enabled/shop/kustomization.yaml"] =
            "namespace: grafana-vendnig\nresources: [request.yaml, checks.yaml, tests.yaml]\n";
      },
      "AlreadyOwned");
}

TEST_CASE_METHOD(WithWorkloads, "a request that moves into a namespace without its stack is not removed") {
  survives(
      [&] {
        files.erase(kTestsFile);
        files["enabled/elsewhere/tests.yaml"] = tests_named("load", "other");
      },
      "NoSuchStack");
}

TEST_CASE_METHOD(WithWorkloads, "a typo in a name removes nothing") {
  survives([&] { files[kTestsFile] = tests_named("laod"); }, "LooksRenamed");
  survives([&] { files[kChecksFile] = checks_of("shop", "shpo"); }, "NameMismatch");
  survives([&] { files[kChecksFile] = checks_of("shpo", "shpo"); }, "LooksRenamed");
  survives([&] { files[kTestsFile] = request_text("GrafanaK6Projekt", "laod", Json::object()); }, "UnknownKind");
  survives(
      [&] {
        files.erase(kTestsFile);
        files["enabled/elsewhere/tests.yaml"] = tests_named("laod");
      },
      "LooksRenamed");
}

TEST_CASE_METHOD(WithWorkloads, "a file that is emptied, or no longer read, removes nothing") {
  const std::string text = files.at(kTestsFile);
  survives([&] { files[kTestsFile] = GENERATE("", "# later\n", "---\n"); }, "EmptiedFile");
  survives([&] { files["enabled/shop/kustomization.yaml"] = "resources: [request.yaml, checks.yaml]\n"; },
           "UnreadFile");
  for (const char* moved_to : {"enabled/shop/tests.yam", "enabled/listed/tests.yaml"})
    survives(
        [&] {
          files.erase(kTestsFile);
          files["enabled/listed/kustomization.yaml"] = "resources: []\n";
          files[moved_to] = text;
        },
        "UnreadFile");
}

TEST_CASE_METHOD(WithWorkloads, "a request is replaced in two changes") {
  files.erase(kTestsFile);
  settle();
  CHECK_FALSE(cluster.has("LoadTest/load-load-test-a"));
  files[kTestsFile] = tests_named("other");
  settle();
  CHECK(status("other").phase == Phase::Ready);
}

TEST_CASE("a stack that is cleared for deletion is not deleted by a typo in its name and slug") {
  World world;
  world.stack("shop");
  world.settle();
  world.authorize("shop");
  world.stack("shop", "lifecycle: {externalResources: Delete}");
  world.settle();
  world.files["enabled/shop/request.yaml"] = request_text("GrafanaCloudStackRequest", "shpo", stack_spec("shpo"));
  world.settle();
  CHECK(world.stage("shop") == "ClaimsCleared");
  CHECK(world.errors() == Strings{"LooksRenamed metadata.name"});
}

TEST_CASE("a namesake that only ownership refuses holds a removal") {
  World world;
  world.compares_with_undivided = true;
  const auto team = [](const char* stack, const char* name) {
    return std::format("{{stackRef: {{name: {}}}, team: {{name: {}}}}}", stack, name);
  };
  world.stack("shop");
  world.request("GrafanaCloudStackRequest", "maps", stack_spec("maps").dump(), "other");
  world.request("GrafanaTeamAccess", "eng", team("shop", "Eng"));
  world.request("GrafanaTeamAccess", "ops", team("maps", "Ops"), "other");
  world.settle();
  const FileMap published = world.manifests();
  world.request("GrafanaTeamAccess", "eng", team("maps", "Ops"), "other");
  world.settle();
  CHECK(world.manifests() == published);
}

TEST_CASE_METHOD(WithWorkloads, "the removal limit counts the requests that take something with them") {
  policy("removalLimit: 1");
  const FileMap published = manifests();
  files.erase(kChecksFile);
  files.erase(kTestsFile);
  settle();
  CHECK(manifests() == published);
  CHECK(status("load").reason == "RemovalHeld");
  CHECK_THAT(last.holds.at(0), ContainsSubstring("2 requests that take something in Grafana with them"));
  policy("removalLimit: 2");
  settle();
  CHECK_FALSE(cluster.has("Check/shop-up"));
}

}  // namespace
}  // namespace stackvend::test
