#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

void own_namespace(World& world, const std::string& limits) {
  world.policy("namespaceOwners: [{namespace: grafana-vending, paths: ['*'], " + limits + "}]");
}

void two_rungs(World& world, const std::string& more = "") {
  world.policy("ladderPolicy: {maxStacks: 2}");
  const std::string rest = ", displayName: R, usage: production, branch: b, connectionRef: {name: git}" + more + "}";
  world.request("GrafanaStackLadder", "steps",
                "{organization: acme, region: prod-eu-west-0, promotionDirection: forward, repository: {url: "
                "'https://git.example.org/c', path: p}, rungs: [{name: a, slug: runga" +
                    rest + ", {name: b, slug: rungb" + rest + "]}");
}

void label(World& world, const std::string& name, const std::string& labels) {
  std::string& text = world.files.at("enabled/" + name + "/request.yaml");
  Json document = yaml(text);
  document["metadata"]["labels"] = yaml(labels);
  text = document.dump();
}

}  // namespace

TEST_CASE("maxStacks counts across directories and rungs, and keeps what is established") {
  World world;
  own_namespace(world, "maxStacks: 2");
  world.stack("one");
  world.publish();
  two_rungs(world);
  world.publish();
  CHECK(world.status("steps").reason == "TooManyStacks");
  world.remove("steps");
  world.stack("two");
  world.stack("three");
  world.publish();
  CHECK(world.errors() == Strings(2, "TooManyStacks metadata.name"));

  world.stack("three", "region: eu");
  world.publish();
  CHECK(world.status("two").phase == Phase::Progressing);
  world.stack("three");
  world.publish();
  CHECK(world.status("three").reason == "TooManyStacks");
  world.remove("one");
  world.publish();
  CHECK(world.errors().empty());

  own_namespace(world, "maxStacks: 1");
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.warnings() == Strings{"TooManyStacks spec.namespaceOwners"});
}

TEST_CASE("a slug pattern is a glob or an expression, and matches no middle by accident") {
  World world;
  own_namespace(
      world, "slugPattern: '" + std::string(GENERATE("pay*", "^pay", "pay.*", "^pay[a-z]+$", "pay(dev|prod)")) + "'");
  world.stack("paydev");
  world.stack("repaydev");
  world.publish();
  CHECK(world.errors() == Strings{"SlugNotAllowed spec.slug"});
  CHECK(world.status("repaydev").phase == Phase::Refused);
}

TEST_CASE("every address in a value must be at an allowed domain") {
  World world;
  world.policy("allowedEmailDomains: ['@Example.org', '*.example.com']");
  const auto errors_with = [&](const std::string& address) {
    world.request("GrafanaTeamAccess", "ops",
                  "{stackRef: {name: shop}, team: {name: Ops, members: ['" + address + "']}}");
    world.publish();
    return world.errors();
  };
  for (const char* allowed : {"a@example.org", "A@EXAMPLE.ORG", "a@eu.example.com", "Ann <a@example.org>", "login"})
    CHECK(errors_with(allowed).empty());
  for (const char* foreign :
       {"a@example.org.invalid", "a@notexample.org", "a@eu.example.org", "a@example.com", "a@x.invalid, b@example.org",
        "a@example.org@x.invalid", "a@x.invalid#.example.com", "ann@"})
    CHECK(errors_with(foreign) == Strings{"EmailDomainNotAllowed spec.team.members[0]"});
}

TEST_CASE("the domains cover each field that names an address") {
  World world;
  world.policy("allowedEmailDomains: [example.org]");
  world.stack("shop", "monthlyReport: {enabled: true, recipients: [a@x.invalid], replyTo: a@x.invalid}");
  world.request("GrafanaTeamAccess", "ops",
                "{stackRef: {name: shop}, team: {name: Ops, email: a@x.invalid, administrators: [a@x.invalid], "
                "externalGroups: [g@x.invalid]}}");
  world.request("GrafanaK6Project", "load", "{stackRef: {name: shop}, grafanaUser: a@x.invalid, allowedLoadZones: []}");
  world.publish();
  CHECK(std::ranges::count(world.last.diagnostics, "EmailDomainNotAllowed", &Diagnostic::code) == 6);
}

TEST_CASE("usage rules and required labels bind rungs, which can meet them") {
  World world;
  world.policy(
      "{requiredLabels: [owner], usageRules: [{usage: production, requireSSO: true}], "
      "ssoProfiles: [{name: company, providerName: github, oauth2Settings: {clientId: a, clientSecretSecretRef: {name: "
      "b, key: c}}}]}");
  two_rungs(world);
  world.publish();
  CHECK(std::ranges::count(world.errors(), "SsoRequired spec.rungs[1].sso.mode") == 1);
  CHECK(std::ranges::count(world.errors(), "MissingLabel metadata.labels.owner") == 1);

  two_rungs(world, ", sso: {mode: enforced, profile: company}");
  for (const char* unfit : {"{owner: 12}", "{owner: two words}", "{owner: ''}"}) {
    label(world, "steps", unfit);
    world.publish();
    CHECK(world.errors() == Strings{"InvalidLabel metadata.labels.owner"});
  }
  label(world, "steps", "{owner: web, other: x}");
  world.settle();
  CHECK(world.for_provider("Stack/runga").at("labels") ==
        yaml("{owner: web, provisioner: crossplane, usage: production, profile: standard}"));
  CHECK(world.shown("rungb").at("labels") == yaml("{owner: web}"));
  CHECK(!world.manifest("SsoSettings/runga-sso").is_null());
}

TEST_CASE("a slip in a guardrail lifts nothing, and what is published stays") {
  World world;
  world.stack("shop", "monthlyReport: {enabled: true, recipients: [a@example.org], replyTo: a@example.org}");
  world.settle();
  const FileMap before = world.manifests();
  world.policy(GENERATE("unlistedNamespaces: refuse", "unlistedNamespace: Refuse", "allowedEmailDomains: example.org",
                        "requiredLabels: [usage]", "usageRules: [{usage: development, requireSso: true}]",
                        "namespaceOwners: [{namespace: grafana-vending, paths: ['*'], slugPattern: '('}]"));
  world.publish();
  CHECK(world.status("shop").reason == "InvalidPolicy");
  CHECK(world.manifests() == before);
}

TEST_CASE("an entry of the policy that matches nothing gets a warning at its line") {
  const auto [entry, said] = GENERATE(table<std::string, std::string>({
      {"tokenRotation: {mode: Managed, rotateNow: [{namespace: grafana-vending, name: shop-admn}]}",
       "no accepted request has a token"},
      {"tokenRotation: {mode: Managed, rotateNow: [{namespace: other, name: shop-admin}]}",
       "no accepted request has a token"},
      {"tokenRotation: {mode: Managed, rotateNow: [{namespace: grafana-vending, name: shop-admin-g2}]}",
       "the present one is shop-admin"},
      {"tokenRotation: {rotateNow: [{namespace: grafana-vending, name: shop-admin}]}", "while the mode is Off"},
      {"tokenRotation: {revokeRetired: true}", "while the mode is Off"},
      {"goldenSLOProfiles: {prod: {name: a, datasourceUID: b, objective: {value: 0.9, window: 28d}, ratio: "
       "{successMetric: c, totalMetric: d}}}",
       "no stack can have the usage"},
      {"usageRules: [{usage: prodution, requireSSO: true}]", "Did you mean production?"},
      {"deletionAuthorizations: [{namespace: grafana-vending, name: shp, uid: a, profile: standard}]",
       "there is no request"},
      {"namespaceOwners: [{namespace: grafana-vendng, paths: [shop]}]", "no request has the namespace"},
      {"namespaceOwners: [{namespace: grafana-vending, paths: [shop, enabled/shp]}]", "no directory under enabled/"},
      {"namespaceOwners: [{namespace: grafana-vending, paths: [shop], allowedUsages: [development, staging]}]",
       "no stack can have the usage"},
      {"namespaceOwners: [{namespace: grafana-vending, paths: [shop], allowedKinds: [GrafanaCloudStackRequest, "
       "GrafanaTeamAcces]}]",
       "Did you mean GrafanaTeamAccess?"},
  }));
  World world;
  world.stack("shop");
  world.settle();
  world.files["platform/more.yaml"] =
      "apiVersion: platform.example.org/v1beta1\nkind: GrafanaVendingConfig\nspec:\n  " + entry;
  world.publish();
  REQUIRE(world.last.diagnostics.size() == 1);
  CHECK_THAT(to_string(world.last.diagnostics.front()),
             Catch::Matchers::StartsWith("platform/more.yaml:4:") && Catch::Matchers::ContainsSubstring(said));
  CHECK(!world.last.refused());
}

}  // namespace stackvend::test
