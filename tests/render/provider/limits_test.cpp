// What the provider, External Secrets and Alloy cannot do, as a request meets it.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/kit/pipeline.hpp"
#include "render/ledger/ledger.hpp"
#include "render/plan/plan.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

struct WithShop : World {
  explicit WithShop(const std::string& policy_patch = "{}", const std::string& stack_patch = "{}") {
    policy(policy_patch);
    stack("shop", stack_patch);
    settle();
  }

  void report(const std::string& object, const std::string& field, const Json& value) {
    cluster.edit(object, [&](Json& live) { live["status"]["atProvider"][field] = value; });
    publish();
  }

  void bind(const std::string& uid) {
    request("GrafanaCustomRoleBinding", "audit",
            "{stackRef: {name: shop}, team: {name: Audit, groups: [g]}, role: {name: Audit, uid: " + uid +
                ", permissions: [{action: 'a:read'}]}}");
  }

  void team(const std::string& name, const std::string& fields) {
    request("GrafanaTeamAccess", name, "{stackRef: {name: shop}, team: " + fields + "}");
  }

  void as_an_earlier_release_recorded(const std::string& patch) {
    const std::string path = record_path(status("shop").id);
    Json record = Json::parse(output.files().at(path));
    record.merge_patch(yaml(patch));
    output = output.with({{path, record.dump()}});
    publish();
  }

  Json external_name(const std::string& object) const {
    return manifest(object)["metadata"]["annotations"].value("crossplane.io/external-name", Json());
  }

  Plan plan() const {
    const MemoryTree source(files);
    return make_plan({.source = source, .output = &output, .observed = cluster.view(), .now = now}, nullptr);
  }
};

TEST_CASE("a time is read as Go prints it") {
  for (const char* text :
       {"2027-01-12 04:26:50 +0000 UTC", "2027-01-12 04:26:50.123456789 +0000 UTC", "2027-01-12 05:56:50 +0130 +0130"})
    CHECK(parse_go_time(text) == parse_time("2027-01-12T04:26:50Z"));
  CHECK_FALSE(parse_go_time("2027-01-12 04:26:50"));
}

TEST_CASE("an expiry that cannot be read is a fault, and its text is not shown") {
  WithShop world;
  world.report("StackServiceAccountRotatingToken/shop-admin", "expiration", "next Tuesday");
  CHECK(world.status("shop").phase == Phase::Degraded);
  CHECK(world.status("shop").reason == "ExpiryUnreadable");
  CHECK(as_json(world.status("shop")).dump().find("Tuesday") == std::string::npos);
}

TEST_CASE("a minted token keeps its lifetime, and one that could not be minted takes the new one") {
  WithShop world;
  const FileMap before = world.manifests();
  world.policy("{maximumTokenLifetime: 48h}");
  world.settle();
  CHECK(world.manifests() == before);
  CHECK(world.warnings() == Strings{"LifetimePending spec"});

  const std::string token = "StackServiceAccountRotatingToken/shop-admin";
  world.cluster.edit(token, [](Json& live) { live["status"].erase("atProvider"); });
  for (const char* condition : {"Ready", "Synced"}) world.cluster.set_condition(token, condition, "False");
  world.settle();
  CHECK(world.for_provider(token)["secondsToLive"] == 48 * 3600);
}

TEST_CASE("no PushSecret is published before its token is Ready") {
  World world;
  world.stack("shop");
  for (int steps = 0; steps < 10; ++steps) {
    world.step();
    if (!world.manifest("PushSecret/shop-credentials").is_null())
      CHECK(world.cluster.live("StackServiceAccountRotatingToken/shop-admin")["status"].contains("atProvider"));
  }
  CHECK(world.status("shop").phase == Phase::Ready);
}

TEST_CASE("an edit of a fixed field is refused by name, unless the child already fails") {
  WithShop world;
  world.bind("first");
  world.settle();
  const FileMap before = world.manifests();
  world.bind("second");
  CHECK(world.plan().refused);
  world.settle();
  CHECK(world.errors() == Strings{"FixedField spec.role.uid"});
  CHECK(world.manifests() == before);

  for (const char* object : {"Role/audit-role", "RoleAssignment/audit-assignment"})
    world.cluster.set_condition(object, "Synced", "False");
  world.publish();
  CHECK(world.for_provider("Role/audit-role")["uid"] == "second");
}

TEST_CASE("a replaced child is seen gone before it is published anew, and the plan says so") {
  WithShop world("{ssoProfiles: [{name: a, providerName: github}, {name: b, providerName: gitlab}]}",
                 "{sso: {mode: observeOnly, profile: a}}");
  world.stack("shop", "{sso: {mode: observeOnly, profile: b}}");
  CHECK(std::ranges::count(world.plan().changes, "a child is replaced", &PlannedChange::summary) == 1);
  world.cluster.stuck = {"SsoSettings/shop-sso"};
  world.settle();
  CHECK(world.manifest("SsoSettings/shop-sso").is_null());
  CHECK_THAT(world.status("shop").message,
             ContainsSubstring("the earlier SsoSettings shop-sso to leave the cluster (held by the finalizer"));
  world.cluster.stuck.clear();
  world.settle();
  CHECK(world.external_name("SsoSettings/shop-sso") == "gitlab");
  CHECK(world.status("shop").phase == Phase::Ready);
  CHECK(world.status("shop").left_behind.empty());
}

TEST_CASE("emptying a team's members is not reported as done while the provider reports one") {
  WithShop world;
  world.team("ops", "{name: Ops, members: [a@example.org]}");
  world.settle();
  CHECK(world.manifest("Team/ops-team")["spec"]["managementPolicies"] == yaml("[Create, Observe, Update]"));
  world.team("ops", "{name: Ops, members: []}");
  CHECK(world.plan().diagnostics.at(0).code == "EmptyListIgnored");
  world.settle();
  world.report("Team/ops-team", "members", yaml("[a@example.org]"));
  CHECK(world.status("ops").phase == Phase::Degraded);
  CHECK(world.status("ops").reason == "EmptyListIgnored");
  world.report("Team/ops-team", "members", Json::array());
  CHECK(world.status("ops").phase == Phase::Ready);
}

TEST_CASE("a team that another request manages, or has renamed, is not taken over") {
  WithShop world;
  world.team("first", "{name: Ops}");
  world.settle();
  const Json id = world.cluster.live("Team/first-team")["status"]["atProvider"]["teamId"];
  world.team("thief", "{name: Other, existingId: " + id.dump() + "}");
  world.settle();
  CHECK(world.status("thief").reason == "AlreadyOwned");
  CHECK(world.status("first").phase == Phase::Ready);

  for (const char* name : {"thief", "first"}) world.remove(name);
  world.team("second", "{name: Ops}");
  world.publish();
  CHECK(world.external_name("Team/second-team") == "1:" + id.dump());
  world.team("second", "{name: Renamed}");
  world.publish();
  world.team("third", "{name: Ops}");
  world.publish();
  CHECK(world.external_name("Team/third-team").is_null());
}

TEST_CASE("what the provider rejects is refused, and only warned of once the ledger has accepted it") {
  WithShop world;
  const std::string report = "{monthlyReport: {enabled: true, replyTo: a@example.org, recipients: [nobody]}}";
  world.stack("shop", report);
  world.publish();
  CHECK(world.errors() == Strings{"ProviderRejects spec.monthlyReport.recipients[0]"});
  world.as_an_earlier_release_recorded("{spec: " + report + "}");
  CHECK(world.errors().empty());
  CHECK(world.warnings() == Strings{"ProviderRejects spec.monthlyReport.recipients[0]"});
}

TEST_CASE("an upgrade neither moves a key with a doubled slash nor writes SSO settings that were never written") {
  WithShop world(
      "{ssoProfiles: [{name: a, providerName: github, oauth2Settings: {clientId: c, clientSecretSecretRef: {name: s, "
      "key: k}}}]}",
      "{sso: {mode: enforced, profile: a}}");
  const std::string path = "/keys//" + stack_spec("shop")["organization"].get<std::string>() + "/development/shop";
  world.policy("{outputSecretPrefix: /keys/}");
  world.stack("shop", "{sso: {mode: createOnly, profile: a}}");
  world.as_an_earlier_release_recorded("{memory: {ssoNamed: null, placement: null, outputSecretPath: '" + path + "'}}");
  CHECK(world.shown("shop")["outputSecretPath"] == path);
  CHECK(world.external_name("SsoSettings/shop-sso") == "github");
  CHECK(world.warnings() == Strings{"SsoNotWritten spec.sso.mode"});
}

TEST_CASE("a profile that the provider rejects serves no new request") {
  const std::string settings = "oauth2Settings: {clientId: c, clientSecretSecretRef: {name: s, key: k}}";
  WithShop world("{ssoProfiles: [{name: a, providerName: github, " + settings + "}]}",
                 "{sso: {mode: enforced, profile: a}}");
  world.policy("{ssoProfiles: [{name: a, providerName: okta, " + settings + "}]}");
  world.stack("second", "{sso: {mode: enforced, profile: a}}");
  world.publish();
  CHECK(world.status("second").reason == "ProviderRejectsPolicy");
  CHECK_THAT(world.status("second").message, ContainsSubstring("must give authUrl for okta"));
  CHECK(world.status("shop").phase != Phase::Refused);
  CHECK(world.status("shop").diagnostics.at(0).code == "ProviderRejectsPolicy");
}

TEST_CASE("the short regions are accepted where the policy allows them") {
  const std::string region = GENERATE("us", "eu", "au", "us-azure");
  const std::string organization = stack_spec("shop")["organization"];
  const WithShop world("{organizations: [{name: " + organization +
                           ", providerConfigName: p, allowedUsages: [development], allowedRegions: [" + region + "]}]}",
                       "{region: " + region + "}");
  CHECK(world.for_provider("Stack/shop")["regionSlug"] == region);
}

TEST_CASE("each secret store gets keys and metadata of its own form") {
  const auto [provider, key, metadata] = GENERATE(table<std::string, std::string, std::string>({
      {"aws", "/keys/ORG/development/shop/fleet-management",
       "{secretPushFormat: string, tags: {grafana-cloud-vending-machine: managed}}"},
      {"vault", "keys/ORG/development/shop/fleet-management", "null"},
      {"gcp", "keys--ORG--development--shop--fleet-management", "{labels: {grafana-cloud-vending-machine: managed}}"},
      {"azure", "keys--ORG--development--shop--fleet-management", "{tags: {grafana-cloud-vending-machine: managed}}"},
  }));
  const WithShop world("{outputSecretPrefix: /keys/, secretStoreRef: {provider: " + provider + "}}");
  const std::string expected =
      std::string(key).replace(key.find("ORG"), 3, stack_spec("shop")["organization"].get<std::string>());
  const Json pushed = world.manifest("PushSecret/shop-fleet-management")["spec"]["data"][0];
  CHECK(pushed["match"]["remoteRef"]["remoteKey"] == expected);
  CHECK(pushed.value("/metadata/spec"_json_pointer, Json()) == yaml("{spec: " + metadata + "}")["spec"]);
  CHECK(world.manifest("ExternalSecret/shop-provider-credentials")["spec"]["data"][2]["remoteRef"]["key"] == expected);
}

TEST_CASE("a key that the store cannot hold is refused") {
  const WithShop world("{outputSecretPrefix: my_keys, secretStoreRef: {provider: azure}}");
  CHECK(world.errors() == Strings{"InvalidStoreKey spec.slug"});
}

TEST_CASE("a pipeline that Alloy cannot load is found") {
  CHECK_FALSE(
      check_alloy("otelcol.processor.batch \"a\" {\n  // }\n  x = [\"}\", `{`]\n  output { logs = [] } /* { */\n}"));
  CHECK_FALSE(check_alloy("otelcol.exporter.otlp \"a\" {}"));
  CHECK_THAT(check_alloy("otelcol.processor.batch \"a\" { inner { output {} } }").value_or(""),
             ContainsSubstring("an output block"));
  CHECK_THAT(check_alloy("loki.write \"a\" { endpoint { }").value_or(""), ContainsSubstring("a further }"));
  CHECK_THAT(check_alloy("a { b = [1 }").value_or(""), ContainsSubstring("a stray }"));
  for (const char* matcher : {R"(team="a b")", "collector.os=~.*", R"({a=~".+"})", R"(a != "\"")"})
    CHECK_FALSE(check_matcher(matcher));
  for (const char* matcher : {"team", R"(team="a)", "=a"}) CHECK(check_matcher(matcher));
}

}  // namespace
}  // namespace stackvend::test
