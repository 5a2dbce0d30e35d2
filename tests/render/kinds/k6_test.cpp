#include <catch2/catch_test_macros.hpp>

#include "render/kinds/k6/project.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

std::string load_test(const std::string& name, const std::string& patch = "{}") {
  Json test =
      yaml("{name: " + name +
           ", vus: 1, durationSeconds: 60, loadZones: [a], workload: {httpGet: {url: 'https://example.org/'}}}");
  test.merge_patch(yaml(patch));
  return test.dump();
}

std::string schedule(const std::string& test, const std::string& more = "") {
  return "{name: nightly, starts: '2030-01-01T00:00:00Z', loadTest: " + test + more + "}";
}

void project(World& world, const std::string& tests, const std::string& schedules = "",
             const std::string& patch = "{}") {
  Json spec =
      yaml("{stackRef: {name: shop}, grafanaUser: someone, usage: development, allowedLoadZones: [a, b], loadTests: [" +
           tests + "], schedules: [" + schedules + "]}");
  spec.merge_patch(yaml(patch));
  world.request("GrafanaK6Project", "load", spec.dump());
}

void cap(World& world, int vus, const std::string& zones = "a, b") {
  world.policy(
      std::format("k6LimitProfiles: [{{usage: development, vuhMaxPerMonth: 100, vuMaxPerTest: {}, vuBrowserMaxPerTest: "
                  "2, durationMaxPerTest: 600, allowedLoadZones: [{}]}}]",
                  vus, zones));
}

World with_k6_stack() {
  World world;
  cap(world, 10);
  world.stack("shop", "baselineDashboards: {enabled: false}");
  return world;
}

World running_k6() {
  World world = with_k6_stack();
  project(world, load_test("smoke", "vus: 5"), schedule("smoke"));
  world.settle();
  REQUIRE(world.status("load").phase == Phase::Ready);
  return world;
}

Strings in_state(const World& world, ChildState state) {
  Strings names;
  for (const ChildStatus& child : world.status("load").children)
    if (child.state == state) names.push_back(child.logical_name);
  return names;
}

TEST_CASE("k6 children pass their gates in order, and refer to credentials only by name") {
  World world = with_k6_stack();
  project(world, load_test("smoke", "k6Version: '1'"),
          schedule("smoke", ", cron: {schedule: '@daily', timezone: UTC}"));
  std::vector<std::size_t> counts;
  for (int i = 0; i < 12; ++i, world.step())
    if (i > 0 && (counts.empty() || counts.back() != in_state(world, ChildState::Published).size()))
      counts.push_back(in_state(world, ChildState::Published).size());
  CHECK(counts == std::vector<std::size_t>{0, 1, 4, 5, 7, 8, 9});

  const std::string stack_id = world.shown("shop")["stack"]["id"], id = world.shown("load")["projectId"];
  CHECK(world.for_provider("Installation/load-installation") ==
        yaml("{stackId: '" + stack_id +
             "', grafanaUser: someone, grafanaSaTokenSecretRef: {name: shop-token, key: attribute.key}}"));
  CHECK(world.manifest("ProviderConfig/load-k6")["spec"]["stackId"] == std::stoll(stack_id));
  CHECK(world.manifest("PushSecret/load-k6-credentials")["spec"]["data"][0]["match"]["remoteRef"]["remoteKey"] ==
        "/platform/grafana-cloud/stacks/acme/development/shop/k6");
  CHECK(world.for_provider("ProjectLimits/load-limits") ==
        yaml("{projectId: '" + id +
             "', vuhMaxPerMonth: 100, vuMaxPerTest: 10, vuBrowserMaxPerTest: 2, durationMaxPerTest: 600}"));
  const Json test = world.manifest("LoadTest/load-load-test-smoke");
  CHECK(test["spec"]["managementPolicies"] == Json{"Create", "Observe", "Update", "Delete", "LateInitialize"});
  const std::string test_id = test["metadata"]["annotations"]["crossplane.io/external-name"];
  CHECK(world.for_provider("Schedule/load-schedule-nightly") ==
        yaml("{loadTestId: '" + test_id +
             "', starts: '2030-01-01T00:00:00Z', cron: {schedule: '@daily', timezone: UTC}}"));
}

TEST_CASE("k6 caps and rules are decided from Git alone") {
  struct Row {
    std::string tests, schedules, patch, error;
  };
  for (const Row& row : std::vector<Row>{
           {load_test("t", "{vus: 10, durationSeconds: 600}"), schedule("t", ", recurrenceRule: {frequency: HOURLY}"),
            "{}", ""},
           {load_test("t", "vus: 11"), "", "{}", "OverCap spec.loadTests[0].vus"},
           {load_test("t", "durationSeconds: 601"), "", "{}", "OverCap spec.loadTests[0].durationSeconds"},
           {load_test("t", "browserVus: 1"), "", "{}", "OutOfRange spec.loadTests[0].browserVus"},
           {load_test("t", "script: ''"), "", "{}", "ForbiddenField spec.loadTests[0].script"},
           {load_test("t", "k6Version: 1"), "", "{}", "WrongType spec.loadTests[0].k6Version"},
           {load_test("t", "loadZones: [A]"), "", "{}", "ZoneNotAllowed spec.loadTests[0].loadZones"},
           {load_test("t", "workload: {httpGet: {url: 'https://:80/'}}"), "", "{}",
            "InvalidValue spec.loadTests[0].workload.httpGet.url"},
           {load_test("t"), "", "usage: null", "MissingField spec.usage"},
           {"", "", "usage: production", "UsageMismatch spec.usage"},
           {"", "", "allowedLoadZones: [c]", "NotAllowedByPolicy spec.allowedLoadZones[0]"},
           {"", "", "allowedLoadZones: null", "MissingField spec.allowedLoadZones"},
           {load_test("t"), schedule("other"), "{}", "UnknownLoadTest spec.schedules[0].loadTest"},
           {load_test("t"), schedule("t") + ", {name: again, loadTest: t, starts: '2030-01-01T00:00:00Z'}", "{}",
            "Repeated spec.schedules[1].loadTest"},
           {load_test("t"), schedule("t", ", recurrenceRule: {frequency: DAILY}, cron: {schedule: x, timezone: y}"),
            "{}", "InvalidValue spec.schedules[0]"}}) {
    CAPTURE(row.error);
    World world = with_k6_stack();
    world.cluster_reachable = false;
    project(world, row.tests, row.schedules, row.patch);
    world.pass();
    CHECK(world.errors() == (row.error.empty() ? Strings{} : Strings{row.error}));
    if (row.error.ends_with(".vus"))
      CHECK(world.last.diagnostics.at(0).message == "the test t asks for 11 virtual users, and the maximum is 10");
  }
}

TEST_CASE("load is split over sorted zones, with the remainder to the first") {
  const auto percents = [](std::size_t count) {
    k6::LoadTest test;
    for (std::size_t i = 0; i < count; ++i) test.zones.emplace_back(1, static_cast<char>('z' - i));
    const std::string script = k6::script(test);
    std::ranges::reverse(test.zones);
    CHECK(k6::script(test) == script);
    std::vector<int> found;
    for (std::size_t at = 0; (at = script.find("percent: ", at)) != std::string::npos;)
      found.push_back(std::stoi(script.substr(at += 9)));
    return found;
  };
  CHECK(percents(0).empty());
  CHECK(percents(1) == std::vector{100});
  CHECK(percents(3) == std::vector{34, 33, 33});
  CHECK(percents(7) == std::vector{15, 15, 14, 14, 14, 14, 14});
}

TEST_CASE("through an interruption k6 children are held, edits included, and a removal still goes through") {
  World world = running_k6();
  SECTION("the cluster is unreadable") { world.cluster_reachable = false; }
  SECTION("the stack is unready") { world.cluster.set_condition("PushSecret/shop-credentials", "Ready", "False"); }
  SECTION("the installation is unready") {
    world.cluster.set_condition("Installation/load-installation", "Ready", "False");
  }
  SECTION("the project has no ID") {
    world.cluster.edit("Project/load", [](Json& live) { live["status"].erase("atProvider"); });
  }
  SECTION("the caps are from an older generation") {
    world.cluster.edit("ProjectLimits/load-limits", [](Json& live) { live["metadata"]["generation"] = 9; });
  }
  FileMap expected = world.manifests();
  expected.erase("manifests/grafana-vending/shop/schedule-load-schedule-nightly.yaml");
  project(world, load_test("smoke", "vus: 2") + ", " + load_test("more"));
  world.publish();
  CHECK(world.manifests() == expected);
  CHECK(world.status("load").phase == Phase::Progressing);
}

TEST_CASE("new caps are in force before a test may use them") {
  World world = running_k6();
  cap(world, 50);
  project(world, load_test("smoke", "vus: 50"), schedule("smoke"));
  world.publish();
  CHECK(world.for_provider("ProjectLimits/load-limits")["vuMaxPerTest"] == 50);
  CHECK(in_state(world, ChildState::Held) == Strings{"load-test-smoke", "schedule-nightly"});
  world.settle();
  CHECK(world.for_provider("LoadTest/load-load-test-smoke")["script"].get<std::string>().find("vus: 50,") !=
        std::string::npos);
}

TEST_CASE("a tighter policy lowers the caps, holds the rest and reports the violation") {
  World world = running_k6();
  cap(world, 2, "a");
  world.settle();
  CHECK(world.status("load").phase == Phase::Refused);
  CHECK(world.errors() == Strings{"NotAllowedByPolicy spec.allowedLoadZones[1]", "OverCap spec.loadTests[0].vus"});
  CHECK(in_state(world, ChildState::Published) == Strings{"limits", "allowed-load-zones"});
  CHECK(world.for_provider("ProjectLimits/load-limits")["vuMaxPerTest"] == 2);
  CHECK(world.for_provider("ProjectAllowedLoadZones/load-allowed-load-zones")["allowedLoadZones"] == Json{"a"});
}

TEST_CASE("a schedule can be pointed at a new test, and does not outlive the old one") {
  World world = running_k6();
  project(world, load_test("soak"), schedule("soak"));
  world.publish();
  CHECK(world.manifest("Schedule/load-schedule-nightly").is_null());
  CHECK_FALSE(world.manifest("LoadTest/load-load-test-soak").is_null());
  world.settle();
  CHECK(world.for_provider("Schedule/load-schedule-nightly")["loadTestId"] ==
        world.cluster.live("LoadTest/load-load-test-soak")["status"]["atProvider"]["id"]);
}

TEST_CASE("a removed project loses its workloads first, and its credentials once those are seen gone") {
  World world = running_k6();
  world.cluster.stuck = {"Schedule/load-schedule-nightly"};
  world.remove("load");
  world.settle();
  // The schedule can be deleted only while its test exists.
  CHECK_FALSE(world.manifest("LoadTest/load-load-test-smoke").is_null());
  CHECK(in_state(world, ChildState::Held).size() == 8);
  CHECK(world.decommission("shop")["dependants"] == Json{"GrafanaK6Project/load"});
  world.cluster.stuck.clear();
  world.settle();
  CHECK(world.status("load").phase == Phase::Removed);
  CHECK(world.status("load").left_behind.size() == 5);
}

TEST_CASE("an unsynced installation only warns, and one on another stack refuses") {
  World world = running_k6();
  world.cluster.set_condition("Installation/load-installation", "Synced", "False");
  CHECK_FALSE(world.pass());
  CHECK(world.status("load").phase == Phase::Ready);
  CHECK(world.warnings() == Strings{"InstallationUnsynced spec"});
  world.cluster.edit("Installation/load-installation",
                     [](Json& live) { live["status"]["atProvider"]["stackId"] = "5"; });
  CHECK_FALSE(world.pass());
  CHECK(world.status("load").reason == "WrongStack");
}

TEST_CASE("a second project on a stack warns, and may not take the first one's child") {
  World world = with_k6_stack();
  project(world, load_test("b-load-test-c"));
  world.publish();
  const auto second = [&](const std::string& test) {
    world.request(
        "GrafanaK6Project", "load-load-test-b",
        "{stackRef: {name: shop}, grafanaUser: someone, usage: development, allowedLoadZones: [a], loadTests: [" +
            load_test(test) + "]}");
    world.publish();
  };
  second("c");
  CHECK(world.errors() == Strings{"AlreadyOwned metadata.name"});
  second("d");
  CHECK(world.errors().empty());
  CHECK(world.warnings() == Strings(2, "SeveralProjects spec.stackRef.name"));
}

TEST_CASE("usage can be added to a project, and then not changed") {
  World world = with_k6_stack();
  project(world, "", "", "usage: null");
  world.publish();
  project(world, "");
  CHECK(world.pass());
  project(world, "", "", "usage: null");
  world.pass();
  CHECK(world.errors() == Strings{"Immutable spec.usage"});
}

}  // namespace
}  // namespace stackvend::test
