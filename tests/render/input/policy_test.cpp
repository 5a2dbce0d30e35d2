#include <catch2/catch_test_macros.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

std::string policy_file(const std::string& spec) {
  return "apiVersion: platform.example.org/v1beta1\nkind: GrafanaVendingConfig\nspec: " + spec + "\n";
}

TEST_CASE("policy documents unite, also from a Composition, and other documents are ignored") {
  World world;
  world.files["platform/a.yaml"] =
      policy_file("{maximumTokenLifetime: 720h, secretStoreRef: {name: vault}, somethingElse: 1}") +
      "---\nkind: ConfigMap\n";
  world.files["platform/deep/b.yaml"] = R"(
kind: Composition
spec:
  pipeline:
    - input:
        apiVersion: platform.example.org/v1beta1
        kind: GrafanaVendingConfig
        spec:
          secretStoreRef: {kind: ClusterSecretStore}
          organizations: [{name: second, providerConfigName: two, allowedRegions: [prod-eu-west-0], allowedUsages: [development]}]
)";
  world.stack("one");
  world.stack("other", "organization: second");
  world.settle();
  CHECK(world.errors().empty());
  CHECK(world.warnings() == Strings{"UnknownField spec.somethingElse"});
  CHECK(world.manifest("PushSecret/other-credentials")["spec"]["secretStoreRefs"] ==
        yaml("[{name: vault, kind: ClusterSecretStore}]"));
}

TEST_CASE("policy that is missing, broken or contradictory holds the whole output") {
  World world;
  world.stack("shop");
  world.stack("gone");
  world.settle();
  world.stack("shop", "displayName: Renamed");
  world.stack("fresh");
  world.remove("gone");
  std::string expected = "PolicyConflict";
  SECTION("scalar") { world.files["platform/z.yaml"] = policy_file("{maximumTokenLifetime: 24h}"); }
  SECTION("entry") {
    world.files["platform/z.yaml"] =
        policy_file("{expiryPolicies: [{usage: development, warningBefore: 1h, warningFolderUID: x}]}");
  }
  SECTION("list of strings") {
    world.files["platform/z.yaml"] =
        policy_file("{allowedUsages: [a]}") + "---\n" + policy_file("{allowedUsages: [b]}");
  }
  SECTION("missing") {
    world.files.erase("platform/policy.yaml");
    expected = "PolicyMissing";
  }
  SECTION("unparsable") {
    world.files["platform/z.yaml"] = "a: [";
    expected = "UnclosedBracket";
  }
  SECTION("misspelt kind") {
    world.files["platform/z.yaml"] = "apiVersion: platform.example.org/v1beta1\nkind: GrafanaVendingConfg\nspec: {}";
    expected = "InvalidPolicy";
  }
  CHECK_FALSE(world.pass());
  CHECK(world.last.holds.size() == 1);
  CHECK(world.status("shop").reason == expected);
  CHECK(world.status("gone").reason == "RemovalHeld");
}

TEST_CASE("a conflict names both files") {
  World world;
  world.files["platform/z.yaml"] = policy_file("{maximumTokenLifetime: 24h}");
  world.publish();
  const std::string line = to_string(world.last.diagnostics.at(0));
  CHECK(line.starts_with("platform/z.yaml:3:"));
  CHECK(line.find("platform/policy.yaml:4:") != std::string::npos);
}

TEST_CASE("no slip in a subnet profile gives an unrestricted token") {
  for (const char* patch :
       {"tokenUseNetworkProfiles: {standard: {allowedSubnets: [10.0.0.0/8]}}",
        "tokenUseNetworkProfile: [{name: standard, allowedSubnets: [10.0.0.0/8]}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnet: [10.0.0.0/8]}]",
        "tokenUseNetworkProfiles: [{nmae: standard, allowedSubnets: [10.0.0.0/8]}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnets: []}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnets: null}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnets: 10.0.0.0/8}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnets: [10.0.0.1]}]",
        "tokenUseNetworkProfiles: [{name: standard, allowedSubnets: [10.0.0.0/33]}]",
        "tokenUseNetworkProfiles: [{name: standard}, {name: standard}]", "tokenUseNetworkProfiles: [standard]",
        "allowedUsages: development", "goldenSLOProfiles: {}", "secretStoreRef: {kind: Vault}"}) {
    CAPTURE(patch);
    World world;
    world.policy(patch);
    world.stack("shop");
    world.publish();
    CHECK(world.status("shop").reason == "InvalidPolicy");
    CHECK(world.manifests().empty());
  }
}

TEST_CASE("an invalid entry refuses only the requests that select it, and never shows a credential") {
  World world;
  world.policy(R"({tokenUseNetworkProfiles: [{name: locked, allowedSubnets: [10.0.0.0/8]}],
      ssoProfiles: [{name: idp, providerName: okta, oauth2Settings: {tlsClientKey: hunter2, clientSecretSecretRef: {name: a, key: b}}}]})");
  world.stack("plain");
  world.stack("signon", "{profile: locked, sso: {mode: enforced, profile: idp}}");
  world.publish();
  CHECK(world.status("plain").phase == Phase::Progressing);
  CHECK(world.status("signon").phase == Phase::Refused);
  CHECK(world.warnings() == Strings{"TokensUnrestricted spec.profile"});
  for (const Diagnostic& diagnostic : world.last.diagnostics)
    CHECK(to_string(diagnostic).find("hunter2") == std::string::npos);
}

}  // namespace
}  // namespace stackvend::test
