#include <catch2/catch_test_macros.hpp>

#include "render/base/text.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

World with_reference(const std::string& example, const std::string& policy = "policy") {
  World world;
  world.files = shared_files("reference-catalog/" + policy, "platform/");
  if (world.files.empty()) SKIP("the reference catalog is missing; set STACKVEND_SHARED");
  world.files.merge(shared_files("reference-catalog/" + example, "enabled/example/"));
  return world;
}

const Json kKeep = {"Create", "Observe", "Update", "LateInitialize"};
const Json kKeepWithoutLateInitialize = {"Create", "Observe", "Update"};

TEST_CASE("the minimal example gives 6, then 9, then 19 children") {
  World world = with_reference("minimal");
  world.publish();
  CHECK(world.manifests().size() == 6);
  CHECK(world.status("replacewithunique01").reason == "NotApplied");

  world.cluster.sync(world.output, world.now);
  world.cluster.run_controllers(world.now + std::chrono::seconds(6));  // IDs are assigned, and no Secret is fetched yet
  world.publish();
  CHECK(world.manifests().size() == 9);
  CHECK(world.status("replacewithunique01").phase == Phase::Progressing);

  world.settle();
  CHECK(world.manifests().size() == 19);
  CHECK(world.status("replacewithunique01").phase == Phase::Ready);
  CHECK(world.errors().empty());
}

TEST_CASE("the comprehensive stack ends with 28 children") {
  World world = with_reference("comprehensive");
  world.settle();
  const RequestStatus& stack = world.status("replacewithunique02");
  CHECK(stack.children.size() == 28);
  CHECK(stack.phase == Phase::Ready);
  CHECK(stack.details.shown["outputSecretPath"] ==
        "/platform/grafana-cloud/stacks/example-primary/production/replacewithunique02");
  CHECK(stack.details.shown["tokenExpiries"].size() == 3);
}

TEST_CASE("token lifetimes follow the ceiling") {
  struct Row {
    const char* ceiling;
    int seconds, window_seconds;
    const char *lifetime, *window;
  };
  for (const Row& row : {Row{"720h", 2592000, 604800, "720h", "168h"},
                         {"2160h", 2592000, 604800, "720h", "168h"},
                         {"240h", 864000, 604800, "240h", "168h"},
                         {"169h", 608400, 604800, "169h", "168h"},
                         {"168h", 604800, 302400, "168h", "84h"},
                         {"24h", 86400, 43200, "24h", "12h"},
                         {"1h30m", 5400, 2700, "90m", "45m"},
                         {"1.5h", 5400, 2700, "90m", "45m"},
                         {"1h", 3600, 1800, "1h", "30m"},
                         {"61s", 61, 30, "61s", "30s"},
                         {"2s", 2, 1, "2s", "1s"},
                         {"2000ms", 2, 1, "2s", "1s"}}) {
    CAPTURE(row.ceiling);
    World world;
    world.policy(std::format("maximumTokenLifetime: {}", row.ceiling));
    world.stack("shop", "baselineDashboards: {enabled: false}");
    world.step();
    world.step();
    const Json administrator = world.for_provider("StackServiceAccountRotatingToken/shop-admin");
    CHECK(administrator["secondsToLive"] == row.seconds);
    CHECK(administrator["earlyRotationWindowSeconds"] == row.window_seconds);
    for (const std::string token : {"shop-fleet-management", "shop-telemetry-publisher"}) {
      CHECK(world.for_provider("AccessPolicyRotatingToken/" + token)["expireAfter"] == row.lifetime);
      CHECK(world.for_provider("AccessPolicyRotatingToken/" + token)["earlyRotationWindow"] == row.window);
    }
    CHECK(world.warnings().empty() == (row.window_seconds > 7200));
  }
}

TEST_CASE("a missing or invalid ceiling refuses every stack") {
  for (const char* ceiling :
       {"null", "''", "30d", "0s", "-1h", "500ms", "1s", "2500ms", "720", "1w", "1 h", "9999999h"}) {
    CAPTURE(ceiling);
    World world;
    world.policy(std::format("maximumTokenLifetime: {}", ceiling));
    world.stack("shop");
    world.publish();
    CHECK(world.status("shop").phase == Phase::Refused);
    CHECK(world.status("shop").message.find("maximumTokenLifetime") != std::string::npos);
    CHECK(world.manifests().empty());
  }
}

TEST_CASE("reports are spread over the day by slug") {
  for (const auto& [slug, hash, time] : {std::tuple{"replacewithunique01", 0xdd65773bU, "09:50"},
                                         {"replacewithunique02", 0xde6578ceU, "15:40"},
                                         {"teamdemo01", 0x30c75468U, "12:00"}}) {
    CHECK(fnv1a_32(slug) == hash);
    World world;
    world.stack(slug, "monthlyReport: {enabled: true, recipients: [a@example.org], replyTo: b@example.org}");
    world.settle();
    CHECK(world.for_provider(std::format("Report/{}-monthly-report", slug))["schedule"][0]["startTime"] ==
          std::format("2020-01-01T{}:00", time));
  }
}

TEST_CASE("the golden SLO has a stable UUID, is handed over, and survives a blank datasource") {
  World world;
  world.policy(
      R"(goldenSLOProfiles: {production: {name: Requests, datasourceUID: prom, objective: {value: 0.99, window: 30d},
                                                   ratio: {successMetric: ok, totalMetric: all}}})");
  world.stack("replacewithunique09", "usage: production");
  world.settle();
  const Json slo = world.manifest("SLO/replacewithunique09-golden-slo");
  CHECK(slo["metadata"]["annotations"]["crossplane.io/external-name"] == "00000000-0000-5000-8000-88409a9c0796");
  CHECK(slo["spec"]["forProvider"] == Json::object());
  CHECK(slo["spec"]["managementPolicies"] == kKeepWithoutLateInitialize);
  CHECK(slo["spec"]["initProvider"] ==
        yaml(R"({name: Requests, description: Requests, objectives: [{value: 0.99, window: 30d}],
      query: [{type: ratio, ratio: [{successMetric: ok, totalMetric: all}]}], alerting: [{fastburn: [{}], slowburn: [{}]}],
      destinationDatasource: [{uid: prom}], uuid: 00000000-0000-5000-8000-88409a9c0796})"));

  world.cluster.erase("DataSource/replacewithunique09-golden-slo-datasource");
  CHECK_FALSE(world.pass());
}

TEST_CASE("a realm holds a reference until the stack's ID is known, and then only the ID") {
  World world;
  world.policy("tokenUseNetworkProfiles: [{name: standard, allowedSubnets: [10.1.2.3/8, '2001:db8::/32']}]");
  world.stack("shop");
  world.publish();
  CHECK(world.for_provider("AccessPolicy/shop-fleet-management")["realm"] ==
        yaml("[{stackRef: {name: shop}, type: stack}]"));
  world.settle();
  const Json policy = world.for_provider("AccessPolicy/shop-telemetry-publisher");
  CHECK(policy["realm"] == Json::array({{{"identifier", world.shown("shop")["stack"]["id"]}, {"type", "stack"}}}));
  CHECK(policy["conditions"] == yaml("[{allowedSubnets: [10.1.2.3/8, '2001:db8::/32']}]"));
  CHECK(policy["scopes"] == yaml("['stacks:read', 'metrics:write', 'logs:write', 'traces:write']"));
  CHECK(world.manifest("Stack/shop")["spec"]["managementPolicies"] == kKeep);
}

TEST_CASE("each SSO mode puts the settings where it should") {
  const std::string settings = "{clientId: '007', clientSecretSecretRef: {name: sso, key: secret}}";
  const auto sso_in = [&](const std::string& mode) {
    World world;
    world.policy("ssoProfiles: [{name: idp, providerName: github, oauth2Settings: " + settings + "}]");
    world.stack("shop", "sso: {profile: idp, mode: " + mode + "}");
    world.settle();
    Json spec = world.manifest("SsoSettings/shop-sso")["spec"];
    if (!spec.is_null()) spec.erase("providerConfigRef");
    return spec;
  };
  CHECK(sso_in("enforced") == yaml("{managementPolicies: [Create, Observe, Update], forProvider: "
                                   "{providerName: github, oauth2Settings: [" +
                                   settings + "]}}"));
  CHECK(sso_in("createOnly") == yaml("{managementPolicies: [Create, Observe, Update], forProvider: {providerName: "
                                     "github}, initProvider: {oauth2Settings: [" +
                                     settings + "]}}"));
  CHECK(sso_in("observeOnly") == yaml("{managementPolicies: [Observe], forProvider: {providerName: github}}"));
  CHECK(sso_in("disabled").is_null());
}

TEST_CASE("latest sticks to the installed plugin version, also without a cluster") {
  World world;
  world.stack("shop", "plugins: [{slug: clock}]");
  world.settle();
  CHECK(world.for_provider("PluginInstallation/shop-clock")["version"] == "1.0.0");
  world.cluster_reachable = false;
  CHECK_FALSE(world.pass());
  world.stack("shop", "plugins: [{slug: clock, version: 2.0.0}]");
  world.publish();
  CHECK(world.for_provider("PluginInstallation/shop-clock")["version"] == "1.0.0");
  CHECK(world.errors() == Strings{"FixedField spec.plugins[0].version"});
  CHECK(world.warnings() == Strings{"PluginVersionChanged spec.plugins[0].version"});
}

TEST_CASE("a stack request is refused for each rule that it breaks") {
  for (const auto& [patch, error] : std::vector<std::pair<std::string, std::string>>{
           {"scim: {}", "ForbiddenField spec.scim"},
           {"slug: other", "NameMismatch spec.slug"},
           {"usage: staging", "NotAllowedByPolicy spec.usage"},
           {"organization: nobody", "NotInPolicy spec.organization"},
           {"organization: null", "MissingField spec.organization"},
           {"region: prod-ap-south-0", "NotAllowedByPolicy spec.region"},
           {"sso: {mode: enforced}", "NotInPolicy spec.sso.profile"},
           {"sso: {mode: Enforced, profile: 7x}", "NotAllowed spec.sso.mode"},
           {"monthlyReport: {enabled: true, replyTo: a@b.c}", "IncompleteReport spec.monthlyReport.recipients"},
           {"monthlyReport: {enabled: true, recipients: [a@b.c]}", "IncompleteReport spec.monthlyReport.replyTo"},
           {"{monthlyReport: {enabled: true, recipients: [a@b.c], replyTo: a@b.c}, baselineDashboards: {enabled: "
            "false}}",
            "NeedsBaseline spec.monthlyReport.enabled"},
           {"incidentIntegration: {enabled: true, profile: none}", "NotInPolicy spec.incidentIntegration.profile"},
           {"retention: {class: long}", "NotInPolicy spec.retention.class"},
           {"retension: {class: long}", "UnknownField spec.retension"},
           {"plugins: [{slug: clock-}]", "InvalidValue spec.plugins[0].slug"},
           {"plugins: [{slug: clock}, {slug: clock}]", "Repeated spec.plugins[1]"},
           {"displayName: 7", "WrongType spec.displayName"},
           {"expiry: {expiresAt: '2031-01-01T00:00:00Z'}", "NeedsIncidentIntegration spec.expiry"}}) {
    CAPTURE(patch);
    World world;
    world.stack("shop", patch);
    world.publish();
    CHECK(std::ranges::count(world.errors(), error) == 1);
    CHECK(world.status("shop").phase == Phase::Refused);
    CHECK(world.manifests().empty());
  }
}

TEST_CASE("scim is refused even when it is null") {
  World world;
  world.stack("shop");
  world.files["enabled/shop/request.yaml"] += "  scim:\n";
  world.publish();
  CHECK(world.errors() == Strings{"ForbiddenField spec.scim"});
}

TEST_CASE("a slug may not overwrite the platform's ProviderConfig or Secrets") {
  for (const char* slug : {"acmeorg", "relay"}) {
    World world;
    world.stack(slug);
    world.publish();
    CHECK(world.errors() == Strings{"ReservedName spec.slug"});
  }
}

TEST_CASE("an unsynced token degrades the stack, and a blank one withdraws nothing") {
  World world;
  world.stack("shop");
  world.settle();
  for (const char* object :
       {"AccessPolicyRotatingToken/shop-fleet-management", "AccessPolicy/shop-fleet-management", "Stack/shop"})
    world.cluster.edit(object, [](Json& live) { live["status"].erase("atProvider"); });
  CHECK_FALSE(world.pass());
  CHECK(world.shown("shop")["credentialHealth"] == "Unknown");

  world.cluster.set_condition("StackServiceAccountRotatingToken/shop-admin", "Synced", "False");
  CHECK_FALSE(world.pass());
  CHECK(world.status("shop").phase == Phase::Degraded);
  CHECK(world.status("shop").reason == "CredentialUnhealthy");
}

TEST_CASE("a telemetry-only stack reaches Ready though its ProviderConfig has no condition") {
  World world;
  world.stack("shop", "baselineDashboards: {enabled: false}");
  world.settle();
  CHECK_FALSE(world.cluster.live("ProviderConfig/shop").contains("status"));
  CHECK(world.status("shop").phase == Phase::Ready);
}

TEST_CASE("switching telemetry off, or moving the credentials, warns of what stays valid") {
  World world;
  world.stack("shop");
  world.settle();
  world.stack("shop", "telemetryAccess: {enabled: false}");
  world.policy("outputSecretPrefix: /elsewhere");
  world.settle();
  CHECK(world.warnings() == Strings{"CredentialsMoved spec", "TelemetryLeftBehind spec.telemetryAccess.enabled"});
  CHECK(world.manifests().size() == 16);
  CHECK(world.status("shop").left_behind.size() == 3);
}

}  // namespace
}  // namespace stackvend::test
