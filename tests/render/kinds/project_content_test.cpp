#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/consumers.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kName = "pay";
constexpr const char* kProjectObserver = "Stack/pay-project-observed-stack";
constexpr const char* kGitKey = "ExternalSecret/pay-git-credential";
constexpr const char* kMetrics = "DataSource/pay-metrics";
constexpr const char* kLogs = "DataSource/pay-logs";
constexpr const char* kRepository = "RepositoryV0Alpha1/pay-repository";

Json profile(const std::string& patch) {
  Json json = yaml(R"(
name: pay
namespace: grafana-vending
consumerProfile: reader
projectStack: {slug: paydev, region: prod-us-east-0, providerConfigName: pay-api}
centralStack: {slug: central, region: prod-eu-west-0}
projectLabel: {name: project, value: payments}
git:
  title: Payments
  type: github
  description: Dashboards
  url: https://git.example.org
  github: {appId: "1", installationId: "2"}
  credential: {remoteRef: {key: /git/pay, property: pem}}
  decrypters: [provisioning]
  secureVersion: 1
repository:
  title: Payments
  type: github
  github: {url: "https://git.example.org/pay", branch: main, path: grafana}
  sync: {enabled: true, target: folder, intervalSeconds: 60}
  workflows: []
)");
  json.merge_patch(yaml(patch));
  return json;
}

void project_profile(World& world, const std::string& patch = "{}") {
  world.files["platform/projects.yaml"] = policy_text("{projectContentProfiles: [" + profile(patch).dump() + "]}");
}

World asked() {
  World world;
  consumer_profile(world);
  project_profile(world);
  world.request("GrafanaProjectContent", kName, "{profile: pay}");
  return world;
}

// "project central", then "ready" or the side that is named as the cause.
std::string sides(const World& world, const std::string& name = kName) {
  const RequestStatus& status = world.status(name);
  const Json& shown = status.details.shown.at("projectContent");
  CHECK(shown.at("ready") == (status.phase == Phase::Ready));
  return shown.at("projectStack").get<std::string>() + " " + shown.at("centralStack").get<std::string>() +
         (shown.at("ready") == true ? " ready" : "") +
         (shown.contains("refusedSide") ? " " + shown.at("refusedSide").get<std::string>() : "");
}

World running() {
  World world = asked();
  world.settle();
  REQUIRE(sides(world) == "Ready Ready ready");
  return world;
}

void check_held(World& world, const std::string& code, const std::string& shown) {
  const FileMap before = world.output.files();
  world.publish();
  CHECK(world.status(kName).phase == Phase::Refused);
  CHECK(world.status(kName).reason == code);
  CHECK(sides(world) == shown);
  CHECK(world.output.files() == before);
}

// A side is Refused, and yet a change to the profile reaches the last stage.
void check_published(World& world, const std::string& code, const std::string& shown) {
  FileMap before = world.manifests();
  world.publish();
  CHECK(world.manifests() == before);
  project_profile(world, "{repository: {title: Renamed}}");
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.warnings() == Strings{code + " spec.profile"});
  CHECK(world.status(kName).phase == Phase::Degraded);
  CHECK(sides(world) == shown);
  CHECK(world.for_provider(kRepository)["spec"]["title"] == "Renamed");
}

constexpr const char* kProjectRefused = "Refused Provisioning projectStack";
constexpr const char* kCentralRefused = "Provisioning Refused centralStack";

TEST_CASE("project content is published stage by stage") {
  World world = asked();
  world.publish();
  CHECK(world.manifests().size() == 2);
  CHECK(sides(world) == "Waiting Waiting");
  CHECK(world.manifest(kProjectObserver)["spec"]["providerConfigRef"]["name"] == "acmeorg");
  step_until(world, kPolicy);
  CHECK(world.manifests().size() == 3);
  CHECK(sides(world) == "Provisioning Provisioning");
  step_until(world, kToken);
  CHECK(world.manifests().size() == 7);
  step_until(world, kMetrics);
  CHECK(world.manifests().size() == 13);
  CHECK(sides(world) == "Provisioning Provisioning");
  world.settle();
  CHECK(sides(world) == "Ready Ready ready");
  CHECK(world.status(kName).children.size() == 14);
  CHECK(world.cluster.has("ConnectionV0Alpha1/pay-git"));
}

TEST_CASE("project content's children read the central stack under one label") {
  World world = asked();
  project_profile(world, "{git: {stackRef: {name: other}}, repository: {uid: other, connectionRef: {name: other}}}");
  world.settle();
  CHECK(world.for_provider(kPolicy)["realm"][0]["labelPolicy"] == yaml(R"([{selector: '{project="payments"}'}])"));
  Json metrics = yaml(
      "{uid: pay-metrics, name: pay-metrics, type: prometheus, url: 'https://prometheus.grafana.invalid/api/prom', "
      "accessMode: proxy, basicAuthEnabled: true, secureJsonDataEncodedSecretRef: {name: pay-datasource-credentials, "
      "key: secureJsonData}}");
  metrics["basicAuthUsername"] = reported(world, kObserver, "prometheusUserId").dump();
  CHECK(world.for_provider(kMetrics) == metrics);
  CHECK(world.for_provider(kLogs)["type"] == "loki");
  CHECK(world.for_provider(kLogs)["url"] == reported(world, kObserver, "logsUrl"));
  CHECK(world.for_provider(kLogs)["basicAuthUsername"] == reported(world, kObserver, "logsUserId").dump());
  CHECK(world.for_provider("Folder/pay-folder") == yaml("{uid: pay-folder, title: pay}"));
  CHECK(world.for_provider(kRepository)["metadata"]["uid"] == "pay-repository");
  CHECK(world.for_provider(kRepository)["spec"]["connection"]["name"] == "pay-git");
  for (const char* object :
       {kMetrics, kLogs, "Folder/pay-folder", kRepository, "SecurevalueV1Beta1/pay-git-secure-value"})
    CHECK(world.manifest(object)["spec"]["providerConfigRef"]["name"] == "pay-api");
  const Json secret = world.manifest("ExternalSecret/pay-datasource-credentials")["spec"];
  CHECK(secret["data"] ==
        yaml("[{secretKey: token, remoteRef: {key: /consumers/app, property: access_policy_token}}]"));
  CHECK(secret["target"]["template"]["data"]["secureJsonData"] == R"({"basicAuthPassword":{{ .token | toJson }}})");
  // The key is put in inside the cluster.
  CHECK(world.manifest("ConnectionV0Alpha1/pay-git").is_null());
  CHECK(world.manifest("ExternalSecret/pay-git-connection")["spec"]["target"]["name"] == "pay-git");
}

TEST_CASE("a label's value cannot leave its selector") {
  World world = asked();
  project_profile(world, R"({projectLabel: {value: "a\",b=~\".*\\ é\u00a0\u200b\U000e0001"}})");
  step_until(world, kPolicy);
  CHECK(world.for_provider(kPolicy)["realm"][0]["labelPolicy"][0]["selector"] ==
        R"({project="a\",b=~\".*\\ é\u00a0\u200b\U000e0001"})");
}

TEST_CASE("a fault in a project's policy refuses its side, or holds what is published") {
  const auto [project, consumer, code, central] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"{name: other}", "{}", "NotInPolicy", false},
      {"{namespace: other}", "{}", "NamespaceNotAuthorized", false},
      {"{centralStack: {slug: paydev}}", "{}", "InvalidPolicy", false},
      {"{centralStack: {region: europe}}", "{}", "InvalidPolicy", false},
      {"{projectStack: {providerConfigName: ''}}", "{}", "InvalidPolicy", false},
      {"{git: null}", "{}", "InvalidPolicy", false},
      {"{projectLabel: {name: 1a}}", "{}", "InvalidPolicy", true},
      {R"({projectLabel: {value: "a\tb"}})", "{}", "InvalidPolicy", true},
      {"{consumerProfile: other}", "{}", "NotInPolicy", true},
      {"{}", "{namespace: other}", "NamespaceNotAuthorized", true},
      {"{centralStack: {slug: other}}", "{}", "TargetNotAuthorized", true},
      {"{}", "{scopes: ['metrics:read']}", "ScopesNotAllowed", true},
      {"{}", "{scopes: ['metrics:read', 'logs:read', 'traces:read']}", "ScopesNotAllowed", true},
      {"{git: {lifecycle: {externalResources: Delete}}}", "{}", "InvalidPolicy", false},
      {"{git: {github: {appId: 1}}}", "{}", "InvalidPolicy", false},
      {"{git: {credential: {remoteRef: {key: /platform/grafana-cloud/stacks/a}}}}", "{}", "CredentialKeyNotAllowed",
       false},
      {"{git: {credential: {remoteRef: {key: /consumers/app}}}}", "{}", "CredentialKeyNotAllowed", false},
      {"{repository: {sync: {target: folderless}}}", "{}", "InvalidPolicy", false},
      {"{repository: {type: gitlab}}", "{}", "InvalidPolicy", false},
  }));
  CAPTURE(project, consumer);
  World fresh = asked(), published = running();
  for (World* world : {&fresh, &published}) {
    project_profile(*world, project);
    consumer_profile(*world, consumer);
  }
  fresh.publish();
  CHECK(fresh.status(kName).reason == code);
  CHECK(sides(fresh) == (central ? "Waiting Refused centralStack" : "Refused Waiting projectStack"));
  CHECK(fresh.manifests().empty());
  check_held(published, code, central ? "Ready Ready centralStack" : "Ready Ready projectStack");
}

TEST_CASE("an invalid token ceiling or network profile holds a project, for its central side") {
  World world = running();
  world.policy(
      GENERATE("{maximumTokenLifetime: 1s}", "{tokenUseNetworkProfiles: [{name: reader, allowedSubnets: []}]}"));
  check_held(world, "InvalidPolicy", "Ready Ready centralStack");
}

TEST_CASE("a policy that cannot be read leaves a project's sides, and it is not ready") {
  World world = running();
  world.files["platform/broken.yaml"] = "kind: [";
  world.publish();
  CHECK(sides(world) == "Ready Ready");
}

TEST_CASE("a project's name leaves room for Grafana's UIDs") {
  const std::size_t length = GENERATE(29, 30);
  const std::string name(length, 'p');
  World world;
  consumer_profile(world, "{scopes: ['logs:read', 'metrics:read']}");
  project_profile(world, "{name: " + name + "}");
  world.request("GrafanaProjectContent", name, "{profile: " + name + "}");
  world.settle();
  CHECK(world.status(name).reason == (length == 29 ? "Ready" : "NameTooLong"));
}

TEST_CASE("a child that is not Synced refuses its side until it is, and the provider's words stay out") {
  const auto [object, shown] = GENERATE(table<std::string, std::string>(
      {{kMetrics, kProjectRefused}, {"ConnectionV0Alpha1/pay-git", kProjectRefused}, {kPolicy, kCentralRefused}}));
  World world = running();
  world.cluster.set_condition(object, "Synced", "False");
  set_live(world, object, "/status/conditions/1/message", "glc_secret");
  check_published(world, "ChildFailing", shown);
  CHECK(world.status(kName).message.find("glc_secret") == std::string::npos);
  world.cluster.release(object);
  world.settle();
  CHECK(sides(world) == "Ready Ready ready");
}

TEST_CASE("a Git key that is lost refuses the project side and withdraws nothing") {
  World world = running();
  world.cluster.set_condition(kGitKey, "Ready", "False");
  check_published(world, "ChildFailing", kProjectRefused);
}

TEST_CASE("the last stage of a project waits for the Git key") {
  World world = asked();
  step_until(world, kGitKey);
  world.cluster.sync(world.output, world.now);
  set_live(world, kGitKey, "/status", Json::object());
  world.settle();
  CHECK(world.manifests().size() == 8);
  CHECK(world.errors().empty());
  CHECK(sides(world) == "Provisioning Provisioning");
}

TEST_CASE("a project waits for both stacks, and an observer of another stack refuses its side") {
  const auto [object, field, value, shown] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {kProjectObserver, "id", "", "Waiting Provisioning"},
      {kObserver, "id", "", "Provisioning Waiting"},
      {kProjectObserver, "slug", "other", kProjectRefused},
      {kObserver, "regionSlug", "prod-us-east-0", kCentralRefused},
  }));
  World world = asked();
  world.publish();
  world.cluster.sync(world.output, world.now);
  world.cluster.run_controllers(world.now + std::chrono::minutes(1));
  set_live(world, object, "/status/atProvider/" + field, value);
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.manifests().size() == 2);
  CHECK(sides(world) == shown);
}

TEST_CASE("a project carries on without the project stack's ID") {
  World world = running();
  world.cluster.erase(kProjectObserver);
  check_published(world, "StackNotObserved", kProjectRefused);
}

TEST_CASE("a project recovers an ID from the child that was rendered with it, unless that has another") {
  const auto [lost, field, source, pointer] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {kObserver, "id", kPolicy, "/spec/forProvider/realm/0/identifier"},
      {kPolicy, "policyId", kToken, "/spec/forProvider/accessPolicyId"},
  }));
  World world = running();
  set_live(world, lost, "/status/atProvider/" + field, "");
  check_published(world, "IdRecovered", kCentralRefused);
  set_live(world, source, pointer, GENERATE("", "abc", "7"));
  check_held(world, "IdNotRecoverable", kCentralRefused);
}

TEST_CASE("a policy with another external name refuses the central side, and holds if its ID was recovered") {
  World world = running();
  set_live(world, kPolicy, kExternalName, "prod-eu-west-0:other");
  check_published(world, "ChildMismatch", kCentralRefused);
  set_live(world, kPolicy, "/status/atProvider/policyId", "");
  check_held(world, "ChildMismatch", kCentralRefused);
}

TEST_CASE("a live credential that was never published refuses the central side, and is not copied") {
  const auto [object, pointer, value] = GENERATE(table<std::string, std::string, Json>({
      {kPolicy, "/spec/forProvider/scopes/0", "metrics:write"},
      {kPolicy, "/spec/forProvider/realm/0/labelPolicy", nullptr},
      {kPolicy, "/spec/forProvider/realm/0/labelPolicy/1/selector", "{a=\"b\"}"},
      {kPolicy, "/spec/forProvider/realm/0/stackSelector", nullptr},
      {kToken, "/spec/forProvider/expireAfter", "9000h"},
      {kPush, "/spec/secretStoreRefs/0/name", "other"},
  }));
  CAPTURE(object, pointer);
  World world = running();
  set_live(world, object, pointer, value);
  check_published(world, "ChildMismatch", kCentralRefused);
}

TEST_CASE("an earlier rendering is waiting for Argo CD, until a later one is applied") {
  World world = running();
  for (const std::string subnet : {"192.0.2.0/24", "198.51.100.0/24"}) {
    world.policy("tokenUseNetworkProfiles: [{name: reader, allowedSubnets: [" + subnet + "]}]");
    world.publish();
    CHECK(world.status(kName).reason == "NotApplied");
    CHECK(sides(world) == "Provisioning Provisioning");
  }
  const Json first = world.cluster.live(kPolicy)["spec"];
  world.settle();
  CHECK(sides(world) == "Ready Ready ready");
  set_live(world, kPolicy, "/spec", first);
  world.publish();
  CHECK(sides(world) == kCentralRefused);
}

TEST_CASE("backends come from the central observer alone") {
  const std::string field = GENERATE("prometheusUserId", "logsUrl", "logsUserId");
  World published = running();
  set_live(published, kObserver, "/status/atProvider/" + field, nullptr);
  check_held(published, "DependencyLost", "Ready Ready projectStack");

  World fresh = asked();
  step_until(fresh, kPolicy);
  set_live(fresh, kObserver, "/status/atProvider/" + field, nullptr);
  fresh.settle();
  CHECK(fresh.errors().empty());
  CHECK(fresh.manifests().size() == 5);
}

TEST_CASE("a backend that is not plain https gets no token") {
  World world = running();
  set_live(world, kObserver, "/status/atProvider/logsUrl",
           GENERATE("http://logs.invalid", "https:///loki", "https://user:hunter2@logs.invalid"));
  check_held(world, "UnsafeBackendUrl", "Ready Ready centralStack");
  CHECK(world.status(kName).message.find("hunter2") == std::string::npos);
}

TEST_CASE("the metrics datasource gets the query path, and a whole number as its user") {
  World world = running();
  set_live(world, kObserver, "/status/atProvider/prometheusRemoteEndpoint", "https://remote.invalid/query");
  set_live(world, kObserver, "/status/atProvider/prometheusUrl", "https://base.invalid/");
  set_live(world, kObserver, "/status/atProvider/prometheusUserId", 1.2e7);
  world.publish();
  CHECK(world.for_provider(kMetrics)["url"] == "https://remote.invalid/query");
  CHECK(world.for_provider(kMetrics)["basicAuthUsername"] == "12000000");
  set_live(world, kObserver, "/status/atProvider/prometheusRemoteEndpoint", nullptr);
  world.publish();
  CHECK(world.for_provider(kMetrics)["url"] == "https://base.invalid/api/prom");
}

TEST_CASE("a wait that would drop a child holds the project, for the side that is missing") {
  const auto [gone, side] = GENERATE(table<Strings, std::string>({
      {{kProjectObserver, kObserver, kPolicy}, "projectStack"},
      {{kObserver}, "centralStack"},
      {{kPolicy, kToken}, "centralStack"},
  }));
  World world = running();
  for (const std::string& object : gone) world.cluster.erase(object);
  check_held(world, "DependencyLost", "Ready Ready " + side);
}

TEST_CASE("a project is not ready while a child is being deleted") {
  World world = running();
  set_live(world, kLogs, "/metadata/deletionTimestamp", "2030-01-01T00:00:00Z");
  world.publish();
  CHECK(sides(world) == "Provisioning Provisioning");
}

TEST_CASE("without a view of the cluster a project makes no commit, and is not ready") {
  World world = running();
  world.cluster_reachable = false;
  CHECK_FALSE(world.pass());
  CHECK(world.errors().empty());
  CHECK(sides(world) == "Ready Ready");
}

TEST_CASE("pausing a project's policy and token for a revocation changes no manifest") {
  World world = running();
  const FileMap before = world.manifests();
  for (const char* object : {kPolicy, kToken}) {
    set_live(world, object, "/metadata/annotations/crossplane.io~1paused", "true");
    world.cluster.set_condition(object, "Synced", "False");
  }
  world.publish();
  CHECK(world.manifests() == before);
  CHECK(sides(world) == kCentralRefused);
}

TEST_CASE("a change of a project's identity waits for the entry that the refusal prints") {
  const auto [project, consumer, side, object, pointer,
              value] = GENERATE(table<std::string, std::string, std::string, std::string, std::string, std::string>({
      {R"({projectLabel: {name: team, value: 'a"b'}})", "{}", "centralStack", kPolicy,
       "/spec/forProvider/realm/0/labelPolicy/0/selector", R"({team="a\"b"})"},
      {"{projectStack: {providerConfigName: new}}", "{}", "projectStack", kLogs, "/spec/providerConfigRef/name", "new"},
      {"{projectStack: {region: prod-eu-west-0}}", "{}", "projectStack", kProjectObserver,
       "/spec/forProvider/regionSlug", "prod-eu-west-0"},
      {"{}", "{providerConfigName: neworg}", "centralStack", kToken, "/spec/providerConfigRef/name", "neworg"},
      {"{centralStack: {slug: spare}}", "{consumer: {name: new, outputSecretPath: /new}}", "centralStack",
       "ExternalSecret/pay-datasource-credentials", "/spec/data/0/remoteRef/key", "/new"},
  }));
  CAPTURE(project, consumer);
  World world = running();
  project_profile(world, project);
  consumer_profile(world, consumer);
  check_held(world, "MigrationNotAccepted", "Ready Ready " + side);
  accept_migration(world, kName);
  world.publish();
  CHECK(world.errors().empty());
  CHECK(world.warnings().empty());
  world.settle();
  CHECK(sides(world) == "Ready Ready ready");
  CHECK(world.manifests().size() == 13);
  CHECK(world.cluster.live(object).at(Json::json_pointer(pointer)) == value);
}

TEST_CASE("a migration to another central stack never recovers the old one's ID") {
  World world = running();
  const Json policy = world.manifest(kPolicy);
  project_profile(world, "{centralStack: {slug: spare}}");
  world.publish();
  accept_migration(world, kName);
  // Argo CD would leave the old external name on the observer, so that is replaced.
  world.cluster.stuck = {kObserver};
  world.settle();
  CHECK(world.manifest(kObserver).is_null());
  CHECK(world.manifest(kPolicy) == policy);
  world.cluster.stuck.clear();
  world.settle();
  CHECK(sides(world) == "Ready Ready ready");
  CHECK(world.for_provider(kPolicy)["displayName"] == "Stack consumer access for spare");
}

TEST_CASE("a migration to another region is refused, as an access policy cannot move") {
  World world = running();
  const Json policy = world.manifest(kPolicy), token = world.manifest(kToken);
  consumer_profile(world, "{targets: [{slug: far, region: us}]}");
  project_profile(world, "{centralStack: {slug: far, region: us}}");
  world.publish();
  accept_migration(world, kName);
  world.settle();
  CHECK(world.errors() == Strings{"FixedField spec"});
  CHECK(world.manifest(kPolicy) == policy);
  CHECK(world.manifest(kToken) == token);
}

TEST_CASE("a project's consumer profile serves nothing else, even before the project is requested") {
  World world;
  consumer_profile(world);
  const auto [patch, code] = GENERATE(table<std::string, std::string>({{"{}", "ConsumerReserved"},
                                                                       {"{git: null}", "ConsumerReserved"},
                                                                       {"{consumerProfile: null}", "InvalidPolicy"},
                                                                       {"{name: null}", "InvalidPolicy"}}));
  project_profile(world, patch);
  world.request("GrafanaStackConsumer", "reader", "{profile: reader, stack: {slug: central, region: prod-eu-west-0}}");
  world.publish();
  CHECK(world.status("reader").reason == code);
  CHECK(world.manifests().empty());
}

TEST_CASE("two projects cannot name one consumer profile") {
  World world = running();
  world.files["platform/more.yaml"] = policy_text("{projectContentProfiles: [" + profile("{name: b}").dump() + "]}");
  check_held(world, "ConsumerReserved", "Ready Ready centralStack");
}

TEST_CASE("removing project content withdraws every child, none of which may delete") {
  World world = running();
  world.cluster.on_prune = [](const Json& live) {
    for (const Json& policy : live.at("spec").value("managementPolicies", Json::array()))
      CHECK((policy != "*" && policy != "Delete"));
  };
  world.remove(kName);
  world.settle();
  CHECK(world.stage(kName) == "Orphaned");
  CHECK(world.cluster.size() == 0);
}

}  // namespace
}  // namespace stackvend::test
