#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/consumers.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kConsumerName = "reader";

void ask(World& world, const std::string& stack = "{slug: central, region: prod-eu-west-0}") {
  world.request("GrafanaStackConsumer", kConsumerName, "{profile: reader, stack: " + stack + "}");
}

World asked_consumer() {
  World world;
  consumer_profile(world);
  ask(world);
  return world;
}

World running_consumer() {
  World world = asked_consumer();
  world.settle();
  REQUIRE(world.status(kConsumerName).phase == Phase::Ready);
  return world;
}

void check_consumer_held(World& world, const std::string& code) {
  const FileMap before = world.output.files();
  world.publish();
  CHECK(world.status(kConsumerName).phase == Phase::Refused);
  CHECK(world.status(kConsumerName).reason == code);
  CHECK(world.output.files() == before);
}

TEST_CASE("a consumer is published in three stages, each on an observed ID") {
  World world = asked_consumer();
  world.policy(
      "{maximumTokenLifetime: 100h, tokenUseNetworkProfiles: [{name: reader, allowedSubnets: [192.0.2.0/24]}]}");
  world.publish();
  CHECK(world.manifests().size() == 1);
  CHECK(world.manifest(kObserver)["spec"] == yaml("{managementPolicies: [Observe], providerConfigRef: {kind: "
                                                  "ProviderConfig, name: acmeorg}, forProvider: {slug: central, "
                                                  "regionSlug: prod-eu-west-0}}"));
  CHECK(external_name(world, kObserver) == "central");

  step_until(world, kPolicy);
  CHECK(world.manifests().size() == 2);
  CHECK(external_name(world, kPolicy).is_null());
  Json policy = yaml(
      "{name: app-access-policy, displayName: Stack consumer access for central, region: prod-eu-west-0, scopes: "
      "['metrics:read', 'logs:read'], realm: [{type: stack}], conditions: [{allowedSubnets: [192.0.2.0/24]}]}");
  policy["realm"][0]["identifier"] = reported(world, kObserver, "id");
  CHECK(world.for_provider(kPolicy) == policy);

  world.settle();
  CHECK(world.status(kConsumerName).phase == Phase::Ready);
  const std::string policy_id = reported(world, kPolicy, "policyId");
  CHECK(external_name(world, kPolicy) == "prod-eu-west-0:" + policy_id);
  Json token = yaml(
      "{region: prod-eu-west-0, namePrefix: app-, displayName: Stack consumer token for central, expireAfter: 100h, "
      "earlyRotationWindow: 50h, deleteOnDestroy: false}");
  token["accessPolicyId"] = policy_id;
  CHECK(world.for_provider(kToken) == token);
  CHECK(world.manifest(kToken)["spec"]["writeConnectionSecretToRef"]["name"] == "app-credentials");
  const Json push = world.manifest(kPush)["spec"];
  CHECK(push["data"][0]["match"]["remoteRef"]["remoteKey"] == "/consumers/app");
  CHECK(
      push["template"]["data"]["telemetry.json"] ==
      R"({"stack_slug":"central","stack_region":"prod-eu-west-0","access_policy_name":"app-access-policy",)"
      R"("access_policy_token":{{ (or (index . "attribute.token" | toString) (fail "the token is empty")) | toJson }}})");
}

TEST_CASE("the reference's consumer example reaches Ready") {
  World world;
  world.files = shared_files("reference-catalog/policy", "platform/");
  if (world.files.empty()) SKIP("the reference catalog is missing; set STACKVEND_SHARED");
  world.files.merge(shared_files("reference-catalog/stack-consumer", "enabled/example/"));
  world.settle();
  CHECK(world.status("example-reader").phase == Phase::Ready);
}

TEST_CASE("a consumer is refused what its profile does not allow") {
  const auto [patch, code] = GENERATE(table<std::string, std::string>({
      {"{name: other}", "NotInPolicy"},
      {"{namespace: elsewhere}", "NamespaceNotAuthorized"},
      {"{targets: [{slug: central, region: prod-us-east-0}]}", "TargetNotAuthorized"},
      {"{targets: []}", "InvalidPolicy"},
      {"{scopes: ['']}", "InvalidPolicy"},
      {"{providerConfigName: null}", "InvalidPolicy"},
      {"{consumer: {name: 'a{{b'}}", "InvalidPolicy"},
      {"{targets: [{slug: central, region: europe}]}", "InvalidPolicy"},
  }));
  CAPTURE(patch);
  World world = asked_consumer();
  consumer_profile(world, patch);
  world.publish();
  CHECK(world.status(kConsumerName).reason == code);
  CHECK(world.manifests().empty());
}

TEST_CASE("a consumer's name is its profile, and its stack cannot change") {
  World world = running_consumer();
  world.request("GrafanaStackConsumer", "second", "{profile: reader, stack: {slug: central, region: prod-eu-west-0}}");
  ask(world, "{slug: spare, region: prod-eu-west-0}");
  check_consumer_held(world, "Immutable");
  CHECK(world.status("second").reason == "NameMismatch");
}

TEST_CASE("two consumer profiles share no name and no path, even if one is invalid") {
  const std::string shared =
      GENERATE("{name: app, outputSecretPath: /b}", "{name: b, outputSecretPath: /consumers/app}");
  World world = running_consumer();
  world.files["platform/more.yaml"] = policy_text("{stackConsumerProfiles: [{name: b, consumer: " + shared + "}]}");
  check_consumer_held(world, "SharedConsumerIdentity");
}

TEST_CASE("a consumer is held when a live child is not the one that was published") {
  const auto [object, pointer, value, code] = GENERATE(table<std::string, std::string, Json, std::string>({
      {kObserver, "/spec/managementPolicies/0", "*", "ObserverMismatch"},
      {kObserver, kExternalName, "other", "ObserverMismatch"},
      {kObserver, "/status/atProvider/slug", "other", "ObserverMismatch"},
      {kObserver, "/status/atProvider/regionSlug", "prod-us-east-0", "ObserverMismatch"},
      {kObserver, "/status/atProvider/id", "0", "ObserverMismatch"},
      {kObserver, "/status/atProvider/id", "99999999999999999999", "ObserverMismatch"},
      {kObserver, "/status/atProvider/id", "", "DependencyLost"},
      {kPolicy, "/spec/forProvider/realm/0/identifier", "7", "ChildMismatch"},
      {kPolicy, "/spec/forProvider/realm/0/stackRef", nullptr, "ChildMismatch"},
      {kPolicy, "/spec/forProvider/realm/0/stackSelector", Json::object(), "ChildMismatch"},
      {kPolicy, "/spec/forProvider/realm/0/labelPolicy", nullptr, "ChildMismatch"},
      {kPolicy, "/spec/providerConfigRef/name", "other", "ChildMismatch"},
      {kPolicy, kExternalName, "prod-eu-west-0:other", "ChildMismatch"},
      {kPolicy, "/status/atProvider/policyId", "", "DependencyLost"},
      {kToken, "/spec/forProvider/accessPolicyId", "other", "ChildMismatch"},
      {kToken, "/spec/forProvider/region", "prod-us-east-0", "ChildMismatch"},
      {kPush, "/spec/data/0/match/remoteRef/remoteKey", "/other", "ChildMismatch"},
  }));
  CAPTURE(object, pointer);
  World world = running_consumer();
  const Json intact = world.cluster.live(object);
  set_live(world, object, pointer, value);
  check_consumer_held(world, code);
  world.cluster.edit(object, [&](Json& live) { live = intact; });
  world.publish();
  CHECK(world.status(kConsumerName).phase == Phase::Ready);
}

TEST_CASE("a consumer publishes new scopes, stores and subnets, and its token keeps its lifetime") {
  World world = running_consumer();
  consumer_profile(world, "{scopes: ['logs:read']}");
  world.policy(
      "{maximumTokenLifetime: 48h, secretStoreRef: {name: vault}, tokenUseNetworkProfiles: [{name: reader, "
      "allowedSubnets: [192.0.2.0/24]}]}");
  world.publish();
  CHECK(world.status(kConsumerName).reason == "NotApplied");
  CHECK(world.for_provider(kPolicy)["scopes"] == yaml("['logs:read']"));
  CHECK(world.for_provider(kPolicy).contains("conditions"));
  CHECK(world.for_provider(kToken)["expireAfter"] == "720h");
  CHECK(world.manifest(kPush)["spec"]["secretStoreRefs"][0]["name"] == "vault");
  world.settle();
  CHECK(world.status(kConsumerName).phase == Phase::Ready);

  set_live(world, kPolicy, "/spec/forProvider/scopes/0", "logs:write");
  world.publish();
  CHECK(world.status(kConsumerName).reason == "NotApplied");
}

TEST_CASE("a change of a consumer's identity waits for the entry that the refusal prints") {
  const auto [patch, object, pointer, value] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"{consumer: {name: new}}", "AccessPolicyRotatingToken/new-token", "/spec/forProvider/namePrefix", "new-"},
      {"{providerConfigName: neworg}", kToken, "/spec/providerConfigRef/name", "neworg"},
      {"{consumer: {outputSecretPath: '/new: \"x\"'}}", kPush, "/spec/data/0/match/remoteRef/remoteKey", "/new: \"x\""},
  }));
  CAPTURE(patch);
  World world = running_consumer();
  consumer_profile(world, patch);
  check_consumer_held(world, "MigrationNotAccepted");
  accept_migration(world, kConsumerName);
  world.publish();
  CHECK(world.errors().empty());
  world.settle();
  CHECK(world.status(kConsumerName).phase == Phase::Ready);
  CHECK(world.manifests().size() == 4);
  CHECK(world.cluster.live(object).at(Json::json_pointer(pointer)) == value);

  consumer_profile(world);
  check_consumer_held(world, "MigrationNotAccepted");
}

TEST_CASE("a migration entry releases only the request and the values that it names") {
  const std::string entry = GENERATE(
      "{kind: GrafanaProjectContent, namespace: grafana-vending, name: reader, values: {consumerName: new, "
      "providerConfigName: neworg}}",
      "{kind: GrafanaStackConsumer, namespace: other, name: reader, values: {consumerName: new, providerConfigName: "
      "neworg}}",
      "{kind: GrafanaStackConsumer, namespace: grafana-vending, name: reader, values: {consumerName: new}}",
      "{kind: GrafanaStackConsumer, namespace: grafana-vending, name: reader, values: {consumerName: new, "
      "providerConfigName: neworg, outputSecretPath: /other}}");
  World world = running_consumer();
  consumer_profile(world, "{consumer: {name: new}, providerConfigName: neworg}");
  world.policy("{acceptedMigrations: [" + entry + "]}");
  check_consumer_held(world, "MigrationNotAccepted");
}

TEST_CASE("a consumer follows a stack or a policy that was created anew only by consent") {
  World world = running_consumer();
  const bool stack = GENERATE(true, false);
  if (stack) {
    set_live(world, kObserver, "/status/atProvider/id", "42");
  } else {
    set_live(world, kPolicy, "/status/atProvider/policyId", "42");
    set_live(world, kPolicy, kExternalName, "prod-eu-west-0:42");
  }
  check_consumer_held(world, "MigrationNotAccepted");
  accept_migration(world, kConsumerName);
  world.publish();
  if (!stack) {
    CHECK(world.manifest(kToken).is_null());
    world.cluster.erase(kToken);
    world.publish();
  }
  CHECK(world.errors().empty());
  CHECK((stack ? world.for_provider(kPolicy)["realm"][0]["identifier"]
               : world.for_provider(kToken)["accessPolicyId"]) == "42");
}

TEST_CASE("a consumer shares no child, Secret or document with a stack") {
  const std::string patch =
      GENERATE("{consumer: {name: shop}}", "{consumer: {outputSecretPath: /stacks/acme/development/shop}}");
  World world;
  world.policy("{outputSecretPrefix: /stacks}");
  world.stack("shop");
  world.publish();
  consumer_profile(world, patch);
  ask(world);
  check_consumer_held(world, "AlreadyOwned");
}

TEST_CASE("without a view of the cluster a consumer keeps its children, and is not refused") {
  World world = running_consumer();
  world.cluster_reachable = false;
  world.policy("{maximumTokenLifetime: 48h}");
  CHECK_FALSE(world.pass());
  CHECK(world.errors().empty());
  CHECK(world.status(kConsumerName).reason == "ClusterUnknown");
}

TEST_CASE("a consumer's published child counts although it is not applied") {
  World world = asked_consumer();
  step_until(world, kPolicy);
  REQUIRE_FALSE(world.cluster.has(kPolicy));
  world.cluster.erase(kObserver);
  check_consumer_held(world, "DependencyLost");
}

TEST_CASE("the external names that the provider gives a token and a PushSecret are not published") {
  World world = running_consumer();
  for (const char* object : {kToken, kPush}) set_live(world, object, kExternalName, "rotated");
  world.policy("{maximumTokenLifetime: 48h}");
  world.publish();
  for (const char* object : {kToken, kPush}) CHECK(external_name(world, object).is_null());
}

TEST_CASE("a consumer whose token is not Synced is not Ready") {
  World world = running_consumer();
  world.cluster.set_condition(kToken, "Synced", "False");
  world.publish();
  CHECK(world.status(kConsumerName).reason == "CredentialUnhealthy");
}

TEST_CASE("removing a consumer leaves its policy, token and document, and never had the stack") {
  World world = running_consumer();
  world.remove(kConsumerName);
  world.settle();
  CHECK(world.cluster.size() == 0);
  CHECK(Strings(as_json(world.status(kConsumerName))["leftBehind"]) ==
        Strings{"AccessPolicy app-access-policy", "AccessPolicyRotatingToken app-token, valid until it expires",
                "secret-store document /consumers/app"});
}

}  // namespace
}  // namespace stackvend::test
