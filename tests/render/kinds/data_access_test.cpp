#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kData = "GrafanaDatasourceAccess", kAccounts = "GrafanaServiceAccounts";
const std::string kBlue = "{uid: blue, id: '1', rules: [b]}", kRed = "{uid: red, id: '2', rules: [r]}";

struct Queried : Shop {
  Queried() {
    ask(kData, "metrics",
        "{datasource: {uid: metrics, name: Metrics, type: prometheus, authMode: basicAuth}, teams: [" + kBlue + "]}");
  }

  static std::string naming(const std::string& secret) {
    return "{datasource: {connection: {url: 'https://example.org', secureJsonDataEncodedSecretRef: {name: " + secret +
           ", key: k}}}}";
  }
  std::string rules() const { return for_provider("DataSourceConfigLbacRules/metrics-lbac")["rules"]; }
  Json granted() const { return value_at(for_provider("DataSourcePermission/metrics-permissions"), "/permissions"); }
};

TEST_CASE_METHOD(Queried, "D1, D2: a team's rules come before its grant, and go after it") {
  publish();
  step();
  CHECK(published("metrics").size() == 3);
  CHECK(granted().is_null());
  CHECK(policies("DataSourcePermission/metrics-permissions") == kWithoutLateInitialization);
  settle();
  CHECK(status("metrics").phase == Phase::Ready);

  ask(kData, "metrics", "{teams: [" + kRed + ", " + kBlue + "]}");
  publish();
  CHECK(rules() == R"({"blue":["b"],"red":["r"]})");
  cluster.sync(output, now);
  cluster.set_condition("DataSourceConfigLbacRules/metrics-lbac", "Synced", "False");
  settle();
  CHECK(granted() == yaml("[{teamId: '1', permission: Query}]"));
  cluster.release("DataSourceConfigLbacRules/metrics-lbac");
  settle();
  CHECK(granted() == yaml("[{teamId: '1', permission: Query}, {teamId: '2', permission: Query}]"));

  ask(kData, "metrics", "{teams: [" + kRed + "]}");
  publish();
  CHECK(granted() == yaml("[{teamId: '2', permission: Query}]"));
  CHECK(rules() == R"({"blue":["b"],"red":["r"]})");
  settle();
  CHECK(rules() == R"({"red":["r"]})");
  CHECK(status("metrics").phase == Phase::Ready);
}

TEST_CASE_METHOD(Queried, "grants that something else made are not cut while the rules are taken over") {
  settle();
  output = MemoryTree();
  cache = std::make_unique<Cache>();
  ask(kData, "metrics", "{teams: [{uid: blue, id: '1', rules: [other]}]}");
  publish();
  CHECK(manifest("DataSourcePermission/metrics-permissions").is_null());
  settle();
  CHECK(granted().size() == 1);
}

TEST_CASE_METHOD(Queried, "D3: rules are spelt as Go spells JSON") {
  ask(kData, "metrics",
      R"({teams: [{uid: b, id: '1', rules: ["<a>&/\"\\\b\x01\u2028é"]}, {uid: B, id: '2', rules: [z, a]}]})");
  settle();
  CHECK(rules() == R"({"B":["z","a"],"b":["\u003ca\u003e\u0026/\"\\\b\u0001\u2028é"]})");
}

TEST_CASE_METHOD(Queried, "D2, D5: what Grafana or the provider would not follow is refused, or gets a warning") {
  ask(kData, "metrics", "{datasource: {connection: {url: 'https://example.org'}}}");
  settle();
  CHECK(warnings_of(kData, "metrics", "{datasource: {connection: null}}") ==
        Strings{"UnsetIgnored spec.datasource.connection"});
  CHECK(errors_of(kData, "metrics", "{datasource: {type: loki}}") == Strings{"Immutable spec.datasource.type"});
  for (const std::string data : {"[]", "{", R"({"httpHeaderName1": "a"})"})
    CHECK(errors_of(kData, "metrics", "{datasource: {connection: {jsonDataEncoded: '" + data + "'}}}") ==
          Strings{"InvalidValue spec.datasource.connection.jsonDataEncoded"});
  CHECK(errors_of(kData, "metrics", "{teams: [" + kBlue + ", {uid: b, id: '1', rules: [a]}]}") ==
        Strings{"Repeated spec.teams[1].id"});
  const auto second = [](const std::string& name) {
    return "{datasource: {uid: a.b, name: " + name + ", type: a, authMode: basicAuth}, teams: [" + kBlue + "]}";
  };
  CHECK(warnings_of(kData, "a.b", second("Other")) == Strings{"GrafanaRejects spec.datasource.uid"});
  CHECK(errors_of(kData, "a.b", second("Metrics")) == Strings{"AlreadyOwned metadata.name"});
}

const std::string kSecretRefused = "SecretNotAllowed spec.datasource.connection.secureJsonDataEncodedSecretRef.name";

TEST_CASE_METHOD(Queried,
                 "D4: no request names a Secret that a child writes, or will write, or that the platform has") {
  const std::string secret =
      GENERATE("shop-token", "shop-token-g7", "shop-provider-credentials", "relay-token", "acme-credential");
  cluster.install(
      yaml("{apiVersion: grafana.m.crossplane.io/v1beta1, kind: ProviderConfig, metadata: {name: acmeorg, namespace: "
           "grafana-vending},"
           " spec: {credentials: {secretRef: {name: acme-credential}}}}"));
  policy("{requestSecrets: ['*']}");
  ask(kData, "metrics", naming(secret));
  settle();
  CHECK(errors() == Strings{kSecretRefused});
  CHECK(manifest("DataSource/metrics").is_null());
  CHECK(status("shop").phase == Phase::Ready);
}

TEST_CASE_METHOD(Queried, "D4: whichever comes second is refused, and of two newcomers the one that names the Secret") {
  ask(kData, "metrics", naming("later-token"));
  SECTION("together") {
    stack("later");
    pass();
    CHECK(errors() == Strings{kSecretRefused});
  }
  SECTION("the stack comes second") {
    settle();
    stack("later");
    pass();
    CHECK(status("later").reason == "AlreadyOwned");
  }
}

TEST_CASE_METHOD(Queried, "requestSecrets limits the rest, and an edit waits for a view of the organizations") {
  CHECK(warnings_of(kData, "metrics", naming("ours")) ==
        Strings{"SecretUnrestricted spec.datasource.connection.secureJsonDataEncodedSecretRef.name"});
  policy("{requestSecrets: [team-*]}");
  CHECK(errors_of(kData, "metrics", naming("ours")) == Strings{kSecretRefused});
  ask(kData, "metrics", naming("team-a"));
  settle();
  CHECK(warnings().empty());
  cluster_reachable = false;
  ask(kData, "metrics", naming("team-b"));
  publish();
  CHECK(for_provider("DataSource/metrics")["secureJsonDataEncodedSecretRef"]["name"] == "team-a");
}

struct Accounted : Shop {
  Accounted() {
    profile("tokenLifetime: 168h, permissions: []");
    ask(kAccounts, "shop", "{profile: ci, accounts: [{name: deploy}]}");
  }
  void profile(const std::string& fields) {
    policy("{serviceAccountProfiles: [{name: ci, role: Viewer, " + fields + "}]}");
  }

  const std::string request = kAccounts + "/shop", token = "ServiceAccountRotatingToken/shop-deploy-token";
};

TEST_CASE_METHOD(Accounted, "an account gets a token, and that is pushed once it is minted") {
  CHECK(growth(request) == Counts{1, 3, 4});
  const std::string id = external_name("ServiceAccount/shop-deploy");
  CHECK(for_provider(token) == yaml("{serviceAccountId: '" + id +
                                    "', namePrefix: shop-deploy-, secondsToLive: 604800, earlyRotationWindowSeconds: "
                                    "302400, deleteOnDestroy: false}"));
  CHECK(external_name(token).empty());
  CHECK(for_provider("ServiceAccountPermission/shop-deploy-permissions") == Json{{"serviceAccountId", id}});
  CHECK(policies("ServiceAccountPermission/shop-deploy-permissions") == kWithoutLateInitialization);
  const Json account = shown(request)["accounts"][0];
  CHECK(account["secretPath"] == "/platform/grafana-cloud/stacks/acme/development/shop/service-accounts/deploy");
  CHECK(account["secretPath"] ==
        manifest("PushSecret/shop-deploy-credentials")["spec"]["data"][0]["match"]["remoteRef"]["remoteKey"]);
  CHECK(account["tokenExpiration"].get<std::string>().starts_with("2030-01-08"));
  CHECK(status(request).phase == Phase::Ready);
}

TEST_CASE_METHOD(Accounted, "D6: an account takes no name of the stack's or of another account's") {
  const std::string name = GENERATE("telemetry", "fleet-management", "deploy-token", "deploy-token-g2",
                                    "deploy-permissions", "deploy-credentials");
  CHECK(errors_of(kAccounts, "shop", "{accounts: [{name: deploy}, {name: " + name + "}]}") ==
        Strings{"ReservedName spec.accounts[1].name"});
}

TEST_CASE_METHOD(Accounted, "D7: an account that returns is adopted") {
  settle();
  const std::string id = external_name("ServiceAccount/shop-deploy");
  ask(kAccounts, "shop", "{accounts: [{name: other}]}");
  pass();
  CHECK(warnings() == Strings{"KeepsRunning spec"});
  settle();
  REQUIRE_FALSE(cluster.has("ServiceAccount/shop-deploy"));
  ask(kAccounts, "shop", "{accounts: [{name: deploy}]}");
  publish();
  CHECK(external_name("ServiceAccount/shop-deploy") == id);
}

TEST_CASE_METHOD(Accounted,
                 "D8: a profile holds literals, within the ceiling as written, and a minted token keeps its lifetime") {
  profile("tokenLifetime: 168h, permissions: [{permission: Edit, teamRef: {name: a}}]");
  CHECK(errors_of(kAccounts, "shop", "{}").front() == "InvalidPolicy spec.profile");
  profile("tokenLifetime: 2000h, permissions: []");
  CHECK(errors_of(kAccounts, "shop", "{}") == Strings{"LifetimeTooLong spec.profile"});
  policy("{maximumTokenLifetime: 2000h}");
  settle();
  profile("tokenLifetime: 200h, permissions: []");
  settle();
  CHECK(for_provider(token)["secondsToLive"] == 2000 * 3600);
  CHECK(warnings() == Strings{"LifetimePending spec"});
}

TEST_CASE_METHOD(Accounted, "an account's token is handed over when it is due, also while its request is refused") {
  const bool refused = GENERATE(false, true);
  policy("{tokenRotation: {mode: Managed}}");
  settle();
  if (refused) ask(kAccounts, "shop", "{typo: 1}");
  now += std::chrono::hours(85);
  settle();
  CHECK(manifest("PushSecret/shop-deploy-credentials")["spec"]["selector"]["secret"]["name"] == "shop-deploy-token-g2");
  now += std::chrono::hours(4);
  settle();
  CHECK(manifest(token).is_null() != refused);
}

TEST_CASE_METHOD(Accounted, "an account's token that leaked is deleted") {
  settle();
  Strings deleted;
  cluster.on_prune = [&](const Json& live) {
    if (live["spec"]["managementPolicies"].back() == "Delete") deleted.push_back(name_of(live));
  };
  policy(
      "{tokenRotation: {mode: Managed, rotateNow: [{namespace: grafana-vending, name: shop-deploy-token, revoke: "
      "true}]}}");
  settle();
  CHECK(deleted == Strings{token});
}

}  // namespace
}  // namespace stackvend::test
