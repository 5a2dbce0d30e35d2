#include <catch2/catch_test_macros.hpp>

#include "render/base/text.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kMonitoring = "GrafanaSyntheticMonitoring/shop";
constexpr const char* kInstallation = "Installation/shop-synthetic-monitoring";

Json check(const std::string& name, int seconds, int probes = 1, const std::string& type = "http") {
  Json json = {{"name", name}, {"type", type}, {"target", "https://example.org"}, {"frequencySeconds", seconds}};
  json[type] = type == "http" ? Json{{"method", "GET"}} : Json{{"script", "line one\n  line two"}};
  for (int i = 0; i < probes; ++i) json["probeNames"].push_back(std::format("probe{}", i));
  return json;
}

std::vector<Json> many(int http, int browser, int seconds, int probes) {
  std::vector<Json> checks;
  checks.reserve(http + browser);
  for (int i = 0; i < http + browser; ++i)
    checks.push_back(check(std::format("c{}", i), seconds, probes, i < http ? "http" : "browser"));
  return checks;
}

void monitor(World& world, const std::vector<Json>& checks) {
  world.files["enabled/checks/request.yaml"] =
      request_text("GrafanaSyntheticMonitoring", "shop", {{"stackRef", {{"name", "shop"}}}, {"checks", checks}});
}

void budget(World& world, const std::string& executions) {
  world.policy(
      "syntheticMonitoringBudgets: [{usage: development, maxApiChecks: 20, maxBrowserChecks: 2, "
      "maxProbeLocationsPerCheck: 3, minCheckIntervalSeconds: 60, "
      "browserExecutionWeight: 10, verificationProbeName: public, maxWeightedExecutionsPerHour: " +
      executions + "}]");
}

World with_stack(const std::string& patch = "baselineDashboards: {enabled: false}") {
  World world;
  budget(world, "7200");
  world.stack("shop", patch);
  return world;
}

World running_checks() {
  World world = with_stack();
  Json alerting = check("api", 300);
  alerting["alerts"] =
      yaml("[{name: ProbeFailedExecutionsTooHigh, threshold: 0.5, period: '', runbookURL: 'https://example.org/run'}]");
  monitor(world, {alerting, check("home", 900, 1, "browser")});
  world.settle();
  REQUIRE(world.status(kMonitoring).phase == Phase::Ready);
  return world;
}

std::string verifier(const World& world) { return "Check/" + world.status(kMonitoring).children.at(3).key.name; }

TEST_CASE("the reference's product examples reach Ready") {
  for (const auto& [example, slug] : {std::pair{"k6-project", "replacewithunique01"},
                                      {"fleet-pipelines", "replacewithunique01"},
                                      {"synthetic-monitoring", "replacewithunique08"}}) {
    World world;
    world.files = shared_files("reference-catalog/policy", "platform/");
    if (world.files.empty()) SKIP("the reference catalog is missing; set STACKVEND_SHARED");
    world.files.merge(shared_files(std::format("reference-catalog/{}", example), "enabled/example/"));
    world.stack(slug, "{organization: example-primary, region: prod-us-central-0}");
    world.settle();
    CHECK(world.errors().empty());
    REQUIRE(world.last.requests.size() == 2);
    for (const RequestStatus& request : world.last.requests) CHECK(request.phase == Phase::Ready);
  }
}

TEST_CASE("a check costs its runs an hour, rounded up, times probes, times weight") {
  struct Row {
    std::vector<Json> checks;
    const char* cap;
    int cost;
    bool accepted;
  };
  const std::vector<Json> catalog = {check("a", 300), check("b", 900, 1, "browser")};
  for (const Row& row : std::vector<Row>{{catalog, "52", 52, true},
                                         {catalog, "51", 52, false},
                                         {many(1, 0, 70, 3), "7200", 156, true},
                                         {many(0, 1, 420, 2), "7200", 180, true},
                                         {{check("a", 3599), check("b", 3600)}, "7200", 3, true},
                                         {many(20, 2, 60, 3), "7200", 7200, true},
                                         {many(21, 0, 3600, 1), "7200", 21, false},
                                         {many(0, 3, 3600, 1), "7200", 30, false},
                                         {many(1, 0, 3600, 4), "7200", 4, false},
                                         {many(1, 0, 59, 1), "7200", 62, false}}) {
    CAPTURE(row.cost);
    World world = with_stack();
    world.cluster_reachable = false;
    budget(world, row.cap);
    monitor(world, row.checks);
    world.pass();
    CHECK(world.shown(kMonitoring)["budget"]["weightedExecutionsPerHour"] == row.cost);
    CHECK(world.status(kMonitoring).reason == (row.accepted ? "GateClosed" : "OverBudget"));
  }
}

TEST_CASE("a fraction in a budget is cut with a warning, and text reads as 0") {
  World world = with_stack();
  monitor(world, {check("a", 300)});
  budget(world, "12.9");
  world.pass();
  CHECK(world.shown(kMonitoring)["budget"]["maxWeightedExecutionsPerHour"] == 12);
  CHECK(world.warnings() == Strings{"InexactBudget spec.stackRef.name"});
  budget(world, "'12'");
  world.pass();
  CHECK(world.errors() == Strings{"InvalidPolicy spec.stackRef.name"});
}

TEST_CASE("checks and their alerts have the provider's shapes") {
  const World world = running_checks();
  CHECK(world.shown(kMonitoring)["budget"] ==
        yaml("{apiChecks: 1, browserChecks: 1, weightedExecutionsPerHour: 52, maxWeightedExecutionsPerHour: 7200}"));
  CHECK(world.shown(kMonitoring)["installationVerified"] == true);
  CHECK(world.manifest("Check/shop-home")["spec"] ==
        yaml(R"({managementPolicies: ["*"], providerConfigRef: {kind: ProviderConfig, name: shop-synthetic-monitoring},
      initProvider: {probes: [0]}, forProvider: {enabled: true, frequency: 900000, timeout: 60000, job: home, target: "https://example.org", probeNames: [probe0],
      settings: [{browser: [{script: "line one\n  line two"}]}]}})"));
  const std::string id = world.cluster.live("Check/shop-api")["status"]["atProvider"]["id"];
  CHECK(
      world.for_provider("CheckAlerts/shop-api-alerts") ==
      yaml("{checkId: " + id +
           ", alerts: [{name: ProbeFailedExecutionsTooHigh, threshold: 0.5, runbookUrl: 'https://example.org/run'}]}"));
  const std::string uid = world.cluster.live(kInstallation)["metadata"]["uid"];
  CHECK(verifier(world) == "Check/shop-synthetic-monitoring-verifier-" + sha256_hex(uid + "\n").substr(0, 12));
  CHECK(world.for_provider(verifier(world))["enabled"] == false);
}

TEST_CASE("an installation that is Ready proves nothing until the verifier has a tenant") {
  World world = with_stack();
  monitor(world, {});
  world.settle();
  world.cluster.edit(verifier(world), [](Json& live) { live["status"]["atProvider"]["tenantId"] = 0; });
  monitor(world, {check("api", 300)});
  world.settle();
  CHECK(world.manifest("Check/shop-api").is_null());
  CHECK(world.shown(kMonitoring)["installationVerified"] == false);
  CHECK(world.status(kMonitoring).message.find("the verifier") != std::string::npos);
}

TEST_CASE("through an interruption checks are held, and one can still be removed") {
  World world = running_checks();
  SECTION("the verifier is unready") { world.cluster.set_condition(verifier(world), "Ready", "False"); }
  SECTION("the installation is blank") {
    world.cluster.edit(kInstallation, [](Json& live) { live.erase("status"); });
  }
  SECTION("the cluster is unreadable") { world.cluster_reachable = false; }
  CHECK_FALSE(world.pass());
  FileMap expected = world.manifests();
  std::erase_if(expected, [](const auto& file) { return file.first.ends_with("-shop-api-alerts.yaml"); });
  monitor(world, {check("home", 600, 1, "browser"), check("more", 600)});
  world.publish();
  CHECK(world.manifests() == expected);

  // The provider cannot observe alerts whose check is gone, so the check follows them.
  world.cluster.erase("CheckAlerts/shop-api-alerts");
  world.publish();
  CHECK(world.manifest("Check/shop-api").is_null() == world.cluster_reachable);
}

TEST_CASE("a new token swaps the verifier in one commit, but a failing retry does not") {
  World world = running_checks();
  const std::string old = verifier(world);
  world.cluster.edit(kInstallation, [](Json& live) {
    live["metadata"]["annotations"]["crossplane.io/external-create-succeeded"] = "2030-01-02T00:00:00Z";
    live["status"]["conditions"].push_back({{"type", "LastAsyncOperation"}, {"status", "False"}});
  });
  CHECK_FALSE(world.pass());
  world.cluster.set_condition(kInstallation, "LastAsyncOperation", "True");
  world.pass();
  CHECK(world.manifest(old).is_null());
  CHECK_FALSE(world.manifest(verifier(world)).is_null());
  CHECK(world.status(kMonitoring).children.at(4).state == ChildState::Held);
  world.settle();
  CHECK(world.status(kMonitoring).phase == Phase::Ready);
}

TEST_CASE("a tighter budget holds every check, and chooses none to drop") {
  World world = running_checks();
  budget(world, "51");
  CHECK_FALSE(world.pass());
  CHECK(world.last.diagnostics.at(0).message == "52 weighted executions an hour are asked for, and the limit is 51");
}

TEST_CASE("a monitoring request is refused for each rule that it breaks") {
  for (const auto& [patch, error] :
       {std::pair{"target: 'https://user:hunter2@example.org'", "InvalidValue spec.checks[0].target"},
        {"name: synthetic-monitoring-verifier-a", "InvalidValue spec.checks[0].name"},
        {"browser: {script: x}", "InvalidValue spec.checks[0]"},
        {"alerts: []", "OutOfRange spec.checks[0].alerts"},
        {"frequencySeconds: 0", "OutOfRange spec.checks[0].frequencySeconds"}}) {
    World world = with_stack();
    Json wrong = check("a", 300);
    wrong.merge_patch(yaml(patch));
    monitor(world, {wrong});
    world.pass();
    CHECK(std::ranges::count(world.errors(), error) == 1);
    CHECK(world.status(kMonitoring).message.find("hunter2") == std::string::npos);
  }
  World world = with_stack("telemetryAccess: {enabled: false}");
  world.request("GrafanaSyntheticMonitoring", "other", "{stackRef: {name: shop}, privateProbes: []}");
  world.pass();
  CHECK(world.errors() == Strings{"ForbiddenField spec.privateProbes", "NameMismatch spec.stackRef.name",
                                  "NeedsTelemetry spec.stackRef.name"});
}

TEST_CASE("the attribution pipeline quotes the profile's labels") {
  World world = with_stack();
  world.policy(
      R"(fleetPipelineProfiles: [{name: standard, matchers: ['{a="b"}'], labels: {team: 'say "hi"', cost-centre: '1', environment: e, other: x}}])");
  world.request("GrafanaFleetPipelines", "fleet", "{stackRef: {name: shop}, profile: standard}");
  world.settle();
  CHECK(world.for_provider("Pipeline/fleet-attribution")["contents"] ==
        R"(otelcol.processor.attributes "enforce_attribution" {
  action {
    key = "team"
    action = "upsert"
    value = "say \"hi\""
  }
  action {
    key = "cost-centre"
    action = "upsert"
    value = "1"
  }
  action {
    key = "environment"
    action = "upsert"
    value = "e"
  }
  output {}
})");
}

}  // namespace
}  // namespace stackvend::test
