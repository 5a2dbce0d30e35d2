#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using namespace std::chrono_literals;

const std::string kDelete = "lifecycle: {externalResources: Delete}";

void add_team(World& world) {
  world.request("GrafanaTeamAccess", "eng", "{stackRef: {name: shop}, team: {name: Eng}}");
}

World ready_shop(bool with_team = false) {
  World world;
  world.stack("shop");
  if (with_team) add_team(world);
  world.settle();
  return world;
}

void arm(World& world) {
  world.authorize("shop");
  world.stack("shop", kDelete);
}

World cleared_shop() {
  World world = ready_shop();
  arm(world);
  world.settle();
  REQUIRE(world.stage("shop") == "ClaimsCleared");
  return world;
}

bool permits_delete(const Json& object) {
  return object["spec"].value("managementPolicies", Json()) == Json{"*"} ||
         object["spec"].value("deletionPolicy", "") == "Delete";
}

Strings armed_manifests(const World& world) {
  Strings names;
  for (const auto& [path, text] : world.manifests())
    if (const Json manifest = yaml(text); permits_delete(manifest)) names.push_back(name_of(manifest));
  return names;
}

void forbid_deletion(World& world) {
  world.cluster.on_prune = [](const Json& live) {
    CAPTURE(name_of(live));
    CHECK_FALSE(permits_delete(live));
  };
}

TEST_CASE("three reviews delete a stack in waves, each seen gone before the next") {
  World world = ready_shop(true);
  arm(world);
  world.publish();
  CHECK(world.stage("shop") == "Armed");
  CHECK(armed_manifests(world).size() == 10);
  CHECK(world.manifest("Stack/shop")["metadata"]["annotations"]["argocd.argoproj.io/sync-options"] ==
        "Prune=false,Delete=false");
  CHECK(world.for_provider("Stack/shop")["deleteProtection"] == false);
  CHECK(world.for_provider("AccessPolicyRotatingToken/shop-fleet-management")["deleteOnDestroy"] == true);

  world.settle();
  CHECK(world.stage("shop") == "DeletionReady");
  CHECK(world.shown("shop")["deletionReady"] == true);
  CHECK(world.decommission("shop")["blockedBy"] == "GrafanaTeamAccess/eng");
  world.remove("eng");
  world.publish();
  CHECK(world.stage("shop") == "DeletionReady");
  world.settle();
  CHECK(world.stage("shop") == "ClaimsCleared");

  world.remove("shop");
  std::vector<std::set<std::string>> waves;
  world.cluster.on_prune = [&](const Json& live) { waves.back().insert(live["kind"].get<std::string>()); };
  for (world.publish(); world.stage("shop") == "Deleting" && waves.size() < 10; world.step()) waves.emplace_back();
  std::erase(waves, std::set<std::string>());
  CHECK(waves == std::vector<std::set<std::string>>{{"Dashboard", "Folder", "OrganizationPreferences"},
                                                    {"AccessPolicyRotatingToken", "ExternalSecret", "ProviderConfig",
                                                     "PushSecret", "StackServiceAccountRotatingToken"},
                                                    {"AccessPolicy", "StackServiceAccount"},
                                                    {"Stack"}});
  CHECK(world.stage("shop") == "Deleted");
  CHECK(world.status("shop").left_behind.empty());
  CHECK(world.cluster.size() == 0);
}

TEST_CASE("Delete without an exact authorization is an error, and is rendered as Retain") {
  World world = ready_shop();
  const FileMap before = world.manifests();
  const std::string uid = world.status("shop").uid;
  world.stack("shop", kDelete);
  for (const std::string& entry :
       {std::string("{}"), "{namespace: other, name: shop, profile: standard, uid: '" + uid + "'}",
        "{namespace: grafana-vending, name: shop, profile: other, uid: '" + uid + "'}",
        std::string("{namespace: grafana-vending, name: shop, profile: standard, uid: '*'}")}) {
    world.policy("deletionAuthorizations: [" + entry + "]");
    world.settle();
    CHECK(world.errors() == Strings{"DeletionNotAuthorized spec.lifecycle.externalResources"});
    CHECK(world.last.diagnostics[0].remedy.find(uid) != std::string::npos);
    CHECK(world.manifests() == before);
  }
}

TEST_CASE("health from before the arming is no evidence") {
  World world = ready_shop();
  arm(world);
  world.publish();
  world.cluster.sync(world.output, world.now);
  world.publish();
  CHECK(world.stage("shop") == "Armed");
  CHECK(world.shown("shop")["deletionReady"] == false);

  world.settle();
  using Edit = std::function<void(Json&)>;
  for (const auto& [object, edit] : std::vector<std::pair<std::string, Edit>>{
           {"PushSecret/shop-credentials", [](Json& o) { o["status"]["syncedResourceVersion"] = "1-ab12"; }},
           {"PushSecret/shop-credentials", [](Json& o) { o["status"]["syncedResourceVersion"] = "21-ab12"; }},
           {"PushSecret/shop-fleet-management", [](Json& o) { o["metadata"].erase("finalizers"); }},
           {"PushSecret/shop-telemetry-publisher", [](Json& o) { o["status"]["syncedPushSecrets"] = Json::object(); }},
           {"Stack/shop", [](Json& o) { o["status"]["atProvider"].erase("deleteProtection"); }},
           {"StackServiceAccount/shop-admin", [](Json& o) { o["spec"]["managementPolicies"] = {"Observe"}; }},
           {"AccessPolicyRotatingToken/shop-fleet-management",
            [](Json& o) { o["spec"]["forProvider"]["deleteOnDestroy"] = false; }}}) {
    REQUIRE(world.stage("shop") == "ClaimsCleared");
    const Json before = world.cluster.live(object);
    world.cluster.edit(object, edit);
    world.publish();
    CHECK(world.stage("shop") == "Armed");
    CHECK(world.decommission("shop")["blockedBy"].get<std::string>().find(object.substr(object.find('/') + 1)) !=
          std::string::npos);
    world.cluster.edit(object, [&](Json& live) { live = before; });
    world.publish();
  }
}

TEST_CASE("an unknown cluster changes no stage") {
  World world = cleared_shop();
  world.cluster_reachable = false;
  CHECK_FALSE(world.pass());
  world.remove("shop");
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").reason == "ClusterUnknown");
  world.cluster_reachable = true;
  world.publish();
  CHECK(world.stage("shop") == "Deleting");
}

TEST_CASE("arming and removing a dependant together stops at DeletionReady until it is done again") {
  World world = ready_shop(true);
  arm(world);
  world.remove("eng");
  world.settle();
  CHECK(world.stage("shop") == "DeletionReady");
  CHECK(world.errors() == Strings{"ReviewsCombined spec.lifecycle.externalResources"});
  world.stack("shop");
  world.publish();
  arm(world);
  world.settle();
  CHECK(world.stage("shop") == "ClaimsCleared");
}

TEST_CASE("any other removal orphans, and prunes nothing that is still armed") {
  World world = cleared_shop();
  forbid_deletion(world);
  SECTION("disarmed and removed before Argo CD syncs") {
    world.stack("shop");
    world.publish();
  }
  SECTION("the authorization goes with the request") { world.files.erase("platform/delete-shop.yaml"); }
  SECTION("the evidence lapsed") { world.cluster.set_condition("PushSecret/shop-credentials", "Ready", "False"); }
  world.remove("shop");
  world.publish();
  CHECK(world.stage("shop") == "Orphaning");
  CHECK(world.manifests().size() == 19);
  CHECK(armed_manifests(world).empty());
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
  const Strings left = as_json(world.status("shop"))["leftBehind"];
  for (const char* what : {"Stack shop", "StackServiceAccountRotatingToken shop-admin, valid until it expires",
                           "secret-store document /platform/grafana-cloud/stacks/acme/development/shop"})
    CHECK(std::ranges::count(left, what) == 1);
}

TEST_CASE("removing the stack with its dependants is too early, and it waits for them") {
  World world = ready_shop(true);
  arm(world);
  world.settle();
  forbid_deletion(world);
  world.remove("shop");
  world.pass();
  CHECK(world.errors() == Strings{"RemovedTooEarly spec.lifecycle.externalResources"});
  world.settle();
  CHECK(world.manifests().size() == 20);
  CHECK(world.status("shop").message.find("GrafanaTeamAccess/eng") != std::string::npos);
  world.remove("eng");
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
}

TEST_CASE("disarming overrides every hold") {
  World world = cleared_shop();
  world.cluster_reachable = false;
  SECTION("Delete goes from a refused request") { world.stack("shop", "usage: nonsense"); }
  SECTION("the authorization goes from a refused request") {
    world.stack("shop", "{usage: nonsense, " + kDelete + "}");
    CHECK_FALSE(world.pass());
    world.files.erase("platform/delete-shop.yaml");
  }
  SECTION("the authorization goes while the removal is held") {
    world.remove("shop");
    world.files["enabled/other/x.yaml"] = "[";
    CHECK_FALSE(world.pass());
    world.files.erase("platform/delete-shop.yaml");
  }
  SECTION("the request cannot be read") { world.files["enabled/shop/request.yaml"] = "["; }
  SECTION("the policy cannot be read") { world.files["platform/policy.yaml"] = "["; }
  world.pass();
  CHECK(world.stage("shop") == "None");
  CHECK(world.manifests().size() == 19);
  CHECK(armed_manifests(world).empty());
  const Json stack = world.manifest("Stack/shop");
  CHECK(stack["spec"]["forProvider"]["deleteProtection"] == true);
  CHECK(stack["metadata"]["annotations"]["stackvend/lifecycle-epoch"] == "2");
  CHECK_FALSE(stack["metadata"]["annotations"].contains("argocd.argoproj.io/sync-options"));
}

TEST_CASE("a request that returns during Deleting is disarmed, and keeps its UID only if nothing was withdrawn") {
  for (const int passes : {1, 3}) {
    World world = cleared_shop();
    const std::string uid = world.status("shop").uid;
    world.remove("shop");
    world.pass();
    for (int i = 1; i < passes; ++i) world.step();
    REQUIRE(world.stage("shop") == "Deleting");
    world.stack("shop", kDelete);
    world.settle();
    CHECK(world.stage("shop") == "None");
    CHECK(armed_manifests(world).empty());
    CHECK(world.status("shop").phase == Phase::Ready);
    CHECK((world.status("shop").uid == uid) == (passes == 1));
  }
}

TEST_CASE("an authorization does not carry over to a later stack of the same name") {
  World world = cleared_shop();
  world.remove("shop");
  world.settle();
  world.stack("shop", kDelete);
  world.settle();
  CHECK(world.stage("shop") == "None");
  CHECK(world.errors() == Strings{"DeletionNotAuthorized spec.lifecycle.externalResources"});
}

TEST_CASE("a change that would delete stored documents is held until the disarming is applied") {
  World world = cleared_shop();
  std::string patch = "{}";
  SECTION("store") { world.policy("secretStoreRef: {name: other}"); }
  SECTION("prefix") { world.policy("outputSecretPrefix: /other"); }
  SECTION("credential") {
    world.policy(
        "organizations: [{name: acme, providerConfigName: other, allowedRegions: [prod-eu-west-0], allowedUsages: "
        "[development]}]");
  }
  SECTION("telemetry") { patch = "{telemetryAccess: {enabled: false}}"; }
  world.stack("shop", patch == "{}" ? kDelete : "{telemetryAccess: {enabled: false}, " + kDelete + "}");
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").reason == "HeldWhileArmed");
  world.stack("shop", patch);
  world.publish();
  CHECK(world.stage("shop") == "None");
  CHECK(world.status("shop").reason == "HeldWhileArmed");
  forbid_deletion(world);
  world.settle();
  CHECK(world.status("shop").phase == Phase::Ready);
}

TEST_CASE("a finalizer that never clears keeps the stage open, and is named") {
  World world = cleared_shop();
  world.stack("shop");
  world.publish();
  world.cluster.sync(world.output, world.now);
  world.cluster.edit("PushSecret/shop-credentials", [](Json&) {});  // External Secrets stops looking at it
  world.cluster.stuck = {"PushSecret/shop-credentials"};
  world.remove("shop");
  world.settle();
  CHECK(world.stage("shop") == "Orphaning");
  CHECK(world.status("shop").message ==
        "Waiting for PushSecret shop-credentials (held by the finalizer pushsecret.externalsecrets.io/finalizer) to "
        "leave the cluster.");
}

TEST_CASE("a stack that was never armed is withdrawn without a cluster, and is not called gone") {
  World world = ready_shop();
  world.cluster_reachable = false;
  world.remove("shop");
  world.publish();
  CHECK(world.manifests().empty());
  CHECK(world.stage("shop") == "Orphaning");
}

TEST_CASE("a stack that was armed but never applied is disarmed on the branch before it is withdrawn") {
  World world;
  world.stack("shop");
  world.publish();
  arm(world);
  world.publish();
  world.remove("shop");
  world.pass();
  CHECK(world.manifests().size() == 6);
  CHECK(armed_manifests(world).empty());
}

TEST_CASE("an armed manifest that Argo CD applies after the withdrawal is disarmed, and then withdrawn again") {
  World world;
  world.stack("shop");
  world.publish();
  arm(world);
  world.publish();
  const MemoryTree armed = world.output;
  world.remove("shop");
  for (int passes = GENERATE(2, 5); passes > 0; --passes) world.pass();
  REQUIRE(world.manifests().empty());

  forbid_deletion(world);
  world.cluster.sync(armed, world.now);
  world.settle();
  CHECK(world.cluster.size() == 0);
  CHECK(world.stage("shop") == "Orphaned");
}

TEST_CASE("an object that someone else armed is not withdrawn until it is disarmed") {
  World world = ready_shop();
  world.cluster.edit("Stack/shop", [](Json& live) { live["spec"]["managementPolicies"] = {"*"}; });
  world.remove("shop");
  world.publish();
  CHECK(world.manifests().size() == 19);
}

std::string sandbox(const std::string& extensions, const std::string& lifecycle = "Retain") {
  return "{incidentIntegration: {enabled: true, profile: relay}, lifecycle: {externalResources: " + lifecycle +
         "}, expiry: {expiresAt: '2030-01-10T00:00:00Z', extensions: [" + extensions + "]}}";
}
const std::string kExtension =
    "{extendedTo: '2030-01-20T02:00:00+02:00', recordedAt: '2030-01-02T00:00:00Z', reason: More, requestedBy: team}";

TEST_CASE("a sandbox warns for a day, arms at its deadline, and only an extension disarms it") {
  World world;
  world.stack("shop", sandbox(kExtension));
  world.settle();
  world.authorize("shop");
  world.stack("shop", sandbox(kExtension, "Delete"));
  world.publish();
  const Time deadline = *parse_time("2030-01-20T00:00:00Z");
  const auto state_at = [&](Time now) {
    world.now = now;
    world.publish();
    return std::tuple(!world.manifest("RuleGroup/shop-expiry-warning").is_null(), world.stage("shop"),
                      world.last.wake_at);
  };
  using State = std::tuple<bool, std::string, std::optional<Time>>;
  CHECK(state_at(deadline - 24h - 1s) == State(false, "None", deadline - 24h));
  CHECK(state_at(deadline - 24h) == State(true, "None", deadline));
  CHECK(world.for_provider("RuleGroup/shop-expiry-warning")["rule"][0]["annotations"]["summary"] ==
        "Stack shop expires at 2030-01-20T00:00:00Z");
  CHECK(state_at(deadline - 48h) == State(true, "None", deadline));
  CHECK(state_at(deadline - 1s) == State(true, "None", deadline));
  CHECK(state_at(deadline) == State(false, "Armed", std::nullopt));
  CHECK(state_at(deadline - 48h) == State(false, "Armed", std::nullopt));
  CHECK(world.shown("shop")["expiry"]["deletionArmed"] == true);

  world.stack("shop", sandbox(kExtension + ", {extendedTo: '2030-02-01T00:00:00Z', recordedAt: '2030-01-21T00:00:00Z', "
                                           "reason: More, requestedBy: team}",
                              "Delete"));
  CHECK(std::get<1>(state_at(deadline + 1h)) == "None");
  CHECK(world.shown("shop")["expiry"]["extensions"].size() == 2);
}

TEST_CASE("an expiry and its extensions cannot be undone") {
  World world;
  world.stack("shop", sandbox(kExtension));
  world.publish();
  std::string expected = "ExtensionChanged spec.expiry.extensions";
  SECTION("dropped") { world.stack("shop", sandbox("")); }
  SECTION("reworded") {
    world.stack("shop", sandbox(std::string(kExtension).replace(kExtension.find("More"), 4, "Less")));
  }
  SECTION("no expiry") {
    world.stack("shop");
    expected = "Immutable spec.expiry.expiresAt";
  }
  CHECK_FALSE(world.pass());
  CHECK(world.errors() == Strings{expected});
}

TEST_CASE("the expiry warning is seen gone before the credential that deletes it") {
  World world;
  world.now = *parse_time("2030-01-09T12:00:00Z");
  world.stack("shop", sandbox(""));
  world.settle();
  world.cluster.stuck = {"RuleGroup/shop-expiry-warning"};
  world.remove("shop");
  world.settle();
  CHECK(world.manifest("RuleGroup/shop-expiry-warning").is_null());
  CHECK(world.manifests().size() == 25);
  world.cluster.stuck.clear();
  world.settle();
  CHECK(world.stage("shop") == "Orphaned");
}

}  // namespace
}  // namespace stackvend::test
