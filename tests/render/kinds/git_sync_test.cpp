#include <catch2/catch_test_macros.hpp>

#include "tests/support/consumers.hpp"

namespace stackvend::test {
namespace {

constexpr const char* kConnection = "ConnectionV0Alpha1/git";
constexpr const char* kMaker = "ExternalSecret/git-connection";
constexpr const char* kValue = "SecurevalueV1Beta1/git-secure-value";
constexpr const char* kCredential = "ExternalSecret/git-credential";
constexpr const char* kDeleteConnection = "{lifecycle: {externalResources: Delete}}";

void connection(World& world, const std::string& patch = "{}") {
  Json spec = yaml(R"({stackRef: {name: shop}, title: Shop, type: github, description: Dashboards,
    url: "https://git.example.org", github: {appId: "1", installationId: "2"}, decrypters: [reader], secureVersion: 1,
    credential: {remoteRef: {key: /git/shop, property: pem}}})");
  spec.merge_patch(yaml(patch));
  world.request("GrafanaProvisioningConnection", "git", spec.dump());
}

void repository(World& world, const std::string& patch = "{}", const std::string& name = "boards") {
  Json fields = yaml(R"({uid: boards, title: Boards, type: github, connectionRef: {name: git}, workflows: [],
    github: {url: "https://git.example.org/b", branch: main, path: g},
    sync: {enabled: true, target: folder, intervalSeconds: 60}})");
  fields.merge_patch(yaml(patch));
  world.request("GrafanaProvisioningRepository", name, "{stackRef: {name: shop}, repository: " + fields.dump() + "}");
}

World shop_for_git_sync() {
  World world;
  world.stack("shop");
  world.settle();
  return world;
}

World connected() {
  World world = shop_for_git_sync();
  connection(world);
  world.settle();
  return world;
}

World armed() {
  World world = connected();
  world.authorize("git");
  connection(world, kDeleteConnection);
  world.settle();
  return world;
}

// The phase, and which of the three manifests are published. A star marks one that permits Delete.
std::string row(const World& world) {
  std::string text = world.shown("git")["decommission"]["phase"];
  for (const auto& [object, word] : {std::pair{kCredential, "credential"}, {kValue, "value"}, {kMaker, "connection"}})
    if (const Json manifest = world.manifest(object); !manifest.is_null())
      text += std::format(" {}{}", word, manifest["spec"].dump().find('*') == std::string::npos ? "" : "*");
  return text;
}

// Runs the cluster a pass at a time until `wanted`, and returns each row on the way.
Strings run_until(World& world, const std::string& wanted) {
  Strings rows;
  for (int turn = 0; turn < 40 && (rows.empty() || rows.back() != wanted); ++turn) {
    if (!world.pass()) {
      world.now += std::chrono::seconds(10);
      world.cluster.sync(world.output, world.now);
      world.cluster.run_controllers(world.now);
    }
    if (rows.empty() || rows.back() != row(world)) rows.push_back(row(world));
  }
  REQUIRE(rows.back() == wanted);
  return rows;
}

World removed_until(const std::string& wanted) {
  World world = armed();
  world.remove("git");
  run_until(world, wanted);
  return world;
}

void drop_finalizers(World& world, const char* object) {
  world.cluster.edit(object, [](Json& live) { live["metadata"]["finalizers"] = Json::array(); });
}

TEST_CASE("a connection waits for its stack, then for its key, and External Secrets makes it") {
  World world;
  world.stack("shop");
  connection(world, "{title: '{{ .privateKey }}'}");
  world.publish();
  CHECK(world.status("git").phase == Phase::Waiting);
  run_until(world, "Retained credential value");
  world.settle();
  CHECK(world.status("git").phase == Phase::Ready);
  CHECK(world.manifest(kConnection).is_null());
  CHECK(world.for_provider(kValue) == yaml(R"({metadata: {uid: git-secure-value}, spec: {decrypters: [reader],
    description: "Git Sync credential", valueSecretRef: {name: git-credential, key: privateKey}}})"));
  const Json spec = world.cluster.live(kConnection)["spec"];
  CHECK(spec["managementPolicies"] == yaml("[Create, Observe, Update]"));
  CHECK(spec["forProvider"]["spec"] == yaml(R"({title: "{{ .privateKey }}", type: github, description: Dashboards,
    url: "https://git.example.org", github: {appId: "1", installationId: "2"}})"));
  const std::string literal = world.manifest(kMaker)["spec"]["target"]["template"]["templateFrom"][0]["literal"];
  CHECK(literal.find("{{") == literal.find("{{ .privateKey | b64enc }}"));
  CHECK(literal.find("{{") == literal.rfind("{{"));
}

TEST_CASE("a Connection that fails or is missing shows in its request") {
  World world = connected();
  world.cluster.set_condition(kConnection, "Synced", "False");
  world.publish();
  CHECK(world.status("git").phase == Phase::Degraded);
  world.cluster.erase(kConnection);
  world.publish();
  CHECK(world.status("git").phase == Phase::Progressing);
}

TEST_CASE("a connection's gates are one-way") {
  World world = armed();
  world.cluster.erase(kValue);
  world.cluster.set_condition(kCredential, "Ready", "False");
  world.cluster.set_condition("Stack/shop", "Ready", "False");
  world.publish();
  CHECK(row(world) == "Armed credential value connection*");
}

TEST_CASE("a key in a request is refused, and never shown") {
  for (const char* patch : {"{secure: {privateKey: MARKER}}", "{credential: {inline: MARKER}}",
                            "{credential: {create: MARKER}}", "{url: 'https://me:MARKER@git.example.org'}"}) {
    World world = shop_for_git_sync();
    connection(world, patch);
    world.publish();
    CHECK(world.status("git").phase == Phase::Refused);
    CHECK(as_json(world.status("git")).dump().find("MARKER") == std::string::npos);
  }
}

TEST_CASE("a connection cannot read the platform's tokens") {
  const auto accepts = [](const std::string& key, const std::string& policy = "{}") {
    World world;
    world.policy(policy);
    consumer_profile(world);
    connection(world, "{credential: {remoteRef: {key: '" + key + "'}}}");
    world.publish();
    return world.status("git").reason != "CredentialKeyNotAllowed";
  };
  CHECK_FALSE(accepts("/platform/grafana-cloud/stacks/org/development/shop"));
  CHECK_FALSE(accepts("platform//grafana-cloud/./Stacks/org"));
  CHECK_FALSE(accepts("arn:aws:secretsmanager:eu-west-1:1:secret:/platform/grafana-cloud/stacks/org/x-AbCdEf"));
  CHECK_FALSE(accepts("/git/../platform"));
  CHECK_FALSE(accepts("/consumers/app"));
  CHECK(accepts("/platform/grafana-cloud/stacks-git/shop"));
  CHECK(accepts("/git/shop", "{gitCredentialKeyPrefixes: [/git/]}"));
  CHECK_FALSE(accepts("/organization/token", "{gitCredentialKeyPrefixes: [/git/]}"));
}

TEST_CASE("Delete without an authorization is an error, and is rendered as Retain") {
  World world = connected();
  connection(world, kDeleteConnection);
  world.settle();
  CHECK(row(world) == "Retained credential value connection");
  CHECK(world.errors() == Strings{"DeletionNotAuthorized spec.lifecycle.externalResources"});
  CHECK(world.decommission("git")["authorization"]["profile"] == "provisioning-connection");
}

TEST_CASE("a connection is Armed only while its Connection is prepared") {
  World world = connected();
  world.authorize("git");
  connection(world, kDeleteConnection);
  world.publish();
  CHECK(row(world) == "PreparingConnection credential value connection*");
  world.settle();
  CHECK(row(world) == "Armed credential value connection*");
  SECTION("the provider's own external name changes nothing") {
    world.cluster.edit(kConnection,
                       [](Json& live) { live["metadata"]["annotations"]["crossplane.io/external-name"] = "1:x"; });
    world.publish();
    CHECK(row(world) == "Armed credential value connection*");
  }
  SECTION("unprepared") {
    drop_finalizers(world, kConnection);
    world.publish();
    CHECK(row(world) == "PreparingConnection credential value connection*");
  }
  SECTION("absent") {
    world.cluster.erase(kConnection);
    world.publish();
    CHECK(row(world) == "PreparingConnection credential value connection*");
  }
}

TEST_CASE("each withdrawal follows a published phase that announces it, and Complete is final") {
  World world = armed();
  world.remove("git");
  CHECK(run_until(world, "Complete") ==
        Strings{"ConnectionDeleting credential value connection*", "ConnectionDeleting credential value",
                "SecurevalueArming credential value*", "SecurevalueDeleting credential value*", "SecurevalueDeleting",
                "Complete"});
  world.settle();
  CHECK(row(world) == "Complete");
  CHECK(world.shown("git")["decommission"] ==
        yaml("{mode: Delete, authorized: true, phase: Complete, complete: true}"));
  CHECK(world.status("git").left_behind.empty());
}

TEST_CASE("a removal under Retain, or before Armed, deletes nothing in Grafana") {
  World world = connected();
  SECTION("Retain") {}
  SECTION("before Armed") {
    world.authorize("git");
    connection(world, kDeleteConnection);
    world.publish();
    world.cluster.sync(world.output, world.now);
  }
  SECTION("with the Connection no longer prepared") {
    world = armed();
    drop_finalizers(world, kConnection);
  }
  world.cluster.on_prune = [&](const Json&) {
    CHECK(world.cluster.live(kConnection)["spec"]["managementPolicies"] != yaml("['*']"));
  };
  world.remove("git");
  world.settle();
  CHECK(world.stage("git") == "Orphaned");
  CHECK(Strings(as_json(world.status("git"))["leftBehind"]) ==
        Strings{"ConnectionV0Alpha1 git", "SecurevalueV1Beta1 git-secure-value"});
}

TEST_CASE("the Connection is not withdrawn while it is unprepared, or the secure value is missing") {
  World world = removed_until("ConnectionDeleting credential value connection*");
  world.cluster.sync(world.output, world.now);
  world.cluster.run_controllers(world.now);
  SECTION("unprepared") {
    drop_finalizers(world, kConnection);
    world.publish();
    CHECK(row(world) == "PreparingConnection credential value connection*");
  }
  SECTION("missing") {
    world.cluster.erase(kValue);
    CHECK_FALSE(world.pass());
  }
  SECTION("no view of the cluster") {
    world.cluster_reachable = false;
    CHECK_FALSE(world.pass());
  }
}

TEST_CASE("a Connection that vanishes before it is announced is unproven, and is not made again") {
  World world = removed_until("ConnectionDeleting credential value connection*");
  drop_finalizers(world, kConnection);
  world.publish();
  world.cluster.sync(world.output, world.now);
  world.cluster.run_controllers(world.now);
  world.cluster.erase(kConnection);
  world.publish();
  world.settle();
  CHECK(row(world) == "ConnectionDeletionUnproven credential value");

  world.files.erase("platform/delete-git.yaml");
  world.settle();
  CHECK(world.stage("git") == "Orphaned");
  CHECK(Strings(as_json(world.status("git"))["leftBehind"]) ==
        Strings{"ConnectionV0Alpha1 git", "SecurevalueV1Beta1 git-secure-value"});
}

TEST_CASE("a secure value that vanishes before it is announced is unproven, and is not made again") {
  for (const char* at : {"ConnectionDeleting credential value", "SecurevalueArming credential value*"}) {
    World world = removed_until(at);
    world.cluster.sync(world.output, world.now);
    world.cluster.run_controllers(world.now);
    world.cluster.run_controllers(world.now);
    world.cluster.erase(kValue);
    world.publish();
    world.settle();
    CHECK(row(world) == "SecurevalueDeletionUnproven credential");
  }
}

TEST_CASE("a secure value that is no longer prepared is armed again before it goes") {
  World world = removed_until("SecurevalueDeleting credential value*");
  drop_finalizers(world, kValue);
  world.publish();
  CHECK(row(world) == "SecurevalueArming credential value*");
}

TEST_CASE("a connection that returns while its secure value is armed disarms it at once") {
  World world = removed_until("SecurevalueArming credential value*");
  connection(world);
  world.pass();
  CHECK(row(world) == "Retained credential value connection");
  world.settle();
  world.authorize("git");
  connection(world, kDeleteConnection);
  world.settle();
  CHECK(row(world) == "Armed credential value connection*");
}

TEST_CASE("a connection can be deleted on an armed stack, which waits for it") {
  World world = connected();
  world.authorize("shop");
  world.stack("shop", kDeleteConnection);
  world.settle();
  world.authorize("git");
  connection(world, kDeleteConnection);
  world.settle();
  world.remove("git");
  run_until(world, "SecurevalueDeleting");
  CHECK(world.stage("shop") == "DeletionReady");
  world.settle();
  CHECK(world.stage("shop") == "ClaimsCleared");
}

TEST_CASE("a repository's settings are passed on as they are") {
  World world = shop_for_git_sync();
  repository(world,
             "{secure: {}, secureVersion: 2, workflows: [write, branch], webhook: {baseUrl: 'https://h.example'}}");
  world.settle();
  CHECK(world.status("boards").phase == Phase::Ready);
  CHECK(world.for_provider("RepositoryV0Alpha1/boards") ==
        yaml(R"({metadata: {uid: boards}, secure: {}, secureVersion: 2,
    spec: {title: Boards, type: github, connection: {name: git}, workflows: [write, branch],
      github: {url: "https://git.example.org/b", branch: main, path: g}, webhook: {baseUrl: "https://h.example"},
      sync: {enabled: true, target: folder, intervalSeconds: 60}}})"));
}

TEST_CASE("a repository's refusals and warnings") {
  for (const auto& [patch, finding] :
       {std::pair{"{type: gitlab}", "InvalidValue spec.repository"},
        {"{local: {path: x}}", "InvalidValue spec.repository"},
        {"{sync: {target: instance}}", "InvalidValue spec.repository.sync.target"},
        {"{workflows: null}", "MissingField spec.repository.workflows"},
        {"{secure: {token: {name: x}}}", "ForbiddenField spec.repository.secure.token"},
        {"{github: {url: 'https://me@git.example.org/b'}}", "InvalidValue spec.repository.github.url"},
        {"{uid: other}", "Immutable spec.repository.uid"}}) {
    World world;
    repository(world);
    world.publish();
    repository(world, patch);
    world.publish();
    CHECK(world.errors() == Strings{finding});
  }
  for (const auto& [patch, field] : {std::pair{"{uid: classic}", "uid"},
                                     {"{uid: a.b}", "uid"},
                                     {"{commit: {signerName: A}}", "commit.signerName"},
                                     {"{type: local, github: null, local: {path: x}}", "type"}}) {
    World world;
    repository(world, patch);
    world.publish();
    CHECK(world.errors().empty());
    CHECK(world.warnings() ==
          Strings{std::string("GrafanaMayReject spec.repository.") + field, "NoSuchStack spec.stackRef.name"});
  }
}

TEST_CASE("one repository UID on a stack has one owner") {
  World world = shop_for_git_sync();
  repository(world);
  world.settle();
  repository(world, "{}", "again");
  world.settle();
  CHECK(world.status("again").reason == "AlreadyOwned");
  CHECK(world.status("boards").phase == Phase::Ready);
}

}  // namespace
}  // namespace stackvend::test
