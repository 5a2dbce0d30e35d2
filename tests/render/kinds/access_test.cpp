#include <catch2/catch_test_macros.hpp>

#include "tests/support/world.hpp"

namespace stackvend::test {
namespace {

void claim(World& world, const std::string& kind, const std::string& name, const std::string& fields,
           const std::string& stack = "shop") {
  world.request(kind, name, "{stackRef: {name: " + stack + "}, " + fields + "}");
}
void team(World& world, const std::string& name, const std::string& fields) {
  claim(world, "GrafanaTeamAccess", name, fields);
}
void acl(World& world, const std::string& name, const std::string& ref,
         const std::string& grant = "basicRole: Viewer") {
  claim(world, "GrafanaContentAccessPolicy", name,
        "target: {kind: Folder, ref: {" + ref + "}}, permissions: [{permission: View, " + grant + "}]");
}
std::string role(const std::string& uid, const std::string& permissions = "{action: 'folders:read'}") {
  return "{name: " + uid + ", uid: " + uid + ", permissions: [" + permissions + "]}";
}
void binding(World& world, const std::string& name, const std::string& team_name, const std::string& role_fields) {
  claim(world, "GrafanaCustomRoleBinding", name, "team: {name: " + team_name + ", groups: [g]}, role: " + role_fields);
}

World shop_for_access(const std::string& patch = "{}") {
  World world;
  world.stack("shop", patch);
  world.settle();
  return world;
}

TEST_CASE("the reference's access examples render whole") {
  for (const auto& [example, children] :
       {std::pair{"comprehensive", 28 + 3 + 6 + 2}, {"access-and-rbac", 20 + 4 + 2}}) {
    World world;
    world.files = shared_files("reference-catalog/policy", "platform/");
    if (world.files.empty()) SKIP("the reference catalog is missing; set STACKVEND_SHARED");
    world.files.merge(shared_files(std::format("reference-catalog/{}", example), "enabled/example/"));
    world.settle();
    CHECK(world.errors().empty());
    CHECK(std::ssize(world.manifests()) == children);
    for (const RequestStatus& request : world.last.requests) CHECK(request.phase == Phase::Ready);
  }
}

TEST_CASE("assignments wait for the team's ID, are named by hash, and outlast a blank team") {
  World world = shop_for_access();
  team(world, "eng",
       "team: {name: Eng, members: [], preferences: {theme: ''}}, fixedRoleUids: [fixed_C2x8IxkiBc1KZVjyYH775T9jNMQ], "
       "customRoles: [" +
           role("example-alert-rule-editor") + ", " + role("example-dashboard-writer") + "]");
  world.publish();
  CHECK(world.manifests().size() == 19 + 3);
  world.settle();
  const std::string id = world.cluster.live("Team/eng-team")["status"]["atProvider"]["teamId"].dump();
  CHECK(world.for_provider("Team/eng-team") ==
        yaml("{name: Eng, members: [], ignoreExternallySyncedMembers: true, preferences: [{theme: ''}]}"));
  CHECK(world.for_provider("RoleAssignmentItem/eng-custom-0676e7d3") ==
        yaml("{roleRef: {name: eng-role-0676e7d3}, teamId: '" + id + "'}"));
  CHECK(world.for_provider("Role/eng-role-9722f540") ==
        yaml(R"({name: example-dashboard-writer, uid: example-dashboard-writer, global: false,
                                                                autoIncrementVersion: false, hidden: false, permissions: [{action: 'folders:read'}]})"));
  CHECK(world.manifest(
            "RoleAssignmentItem/eng-fixed-6de7d547")["metadata"]["annotations"]["crossplane.io/external-name"] ==
        "fixed_C2x8IxkiBc1KZVjyYH775T9jNMQ:team:" + id);
  world.cluster.edit("Team/eng-team", [](Json& live) { live["status"].erase("atProvider"); });
  CHECK_FALSE(world.pass());
}

TEST_CASE("a claim waits for its stack, and once published follows edits while the gate is closed") {
  World world;
  binding(world, "readers", "Readers", role("reader"));
  world.settle();
  CHECK(world.status("readers").phase == Phase::Waiting);
  CHECK(world.errors().empty());
  world.stack("shop");
  world.settle();
  CHECK(world.status("readers").phase == Phase::Ready);
  CHECK(world.for_provider("RoleAssignment/readers-assignment") ==
        yaml("{roleRef: {name: readers-role}, teamRefs: [{name: readers-team}]}"));

  SECTION("unready") { world.cluster.set_condition("Folder/shop-billing", "Ready", "False"); }
  SECTION("unhealthy") {
    world.cluster.set_condition("AccessPolicyRotatingToken/shop-fleet-management", "Synced", "False");
  }
  SECTION("refused") { world.stack("shop", "usage: nonsense"); }
  SECTION("removed") { world.remove("shop"); }
  SECTION("armed in the same commit") {
    world.authorize("shop");
    world.stack("shop", "lifecycle: {externalResources: Delete}");
  }
  binding(world, "readers", "Renamed", role("reader"));
  team(world, "late", "team: {name: Late}");
  world.settle();
  CHECK(world.for_provider("Team/readers-team")["name"] == "Renamed");
  CHECK(world.status("readers").reason == "GateClosed");
  CHECK(world.status("late").phase == Phase::Waiting);
}

TEST_CASE("only an exempt stack profile may grant public dashboards") {
  const std::string publish = "{action: 'dashboards.public:write', scope: '*'}";
  for (const bool exempt : {false, true}) {
    World world = shop_for_access("profile: open");
    world.policy(exempt ? "publicDashboardProfiles: [open]" : "publicDashboardProfiles: [standard]");
    binding(world, "mixed", "Mixed", role("mixed", "{action: 'folders:read'}, " + publish));
    binding(world, "only", "Only", role("only", publish));
    world.publish();
    CHECK(world.for_provider("Role/mixed-role")["permissions"].size() == (exempt ? 2 : 1));
    CHECK(world.errors() == (exempt ? Strings{} : Strings{"EmptyRole spec.role.permissions"}));
    CHECK(world.warnings().size() == (exempt ? 0 : 2));
  }
}

TEST_CASE("the incumbent keeps a team, role, assignment, ACL or child, and the newcomer is refused") {
  World world = shop_for_access();
  binding(world, "first", "First", role("bound"));
  team(world, "fixed", "team: {name: Fixed}, fixedRoleUids: [shared]");
  acl(world, "billing", "name: shop-billing");
  world.settle();
  SECTION("team") { team(world, "aaa", "team: {name: FIRST}"); }
  SECTION("role") { team(world, "aaa", "team: {name: A}, customRoles: [" + role("bound") + "]"); }
  SECTION("a bound role, assigned again") { team(world, "aaa", "team: {name: A}, fixedRoleUids: [bound]"); }
  SECTION("an assigned role, bound") { binding(world, "aaa", "A", role("shared")); }
  SECTION("ACL, by its UID") { acl(world, "aaa", "uid: vending-billing-folder"); }
  SECTION("child") {
    world.files["enabled/aaa/request.yaml"] =
        request_text("GrafanaTeamAccess", "first", yaml("{stackRef: {name: shop}, team: {name: A}}"));
  }
  CHECK_FALSE(world.pass());
  REQUIRE(world.errors() == Strings{"AlreadyOwned metadata.name"});
  CHECK(world.last.diagnostics[0].where.file == "enabled/aaa/request.yaml");
  CHECK(world.last.diagnostics[0].message.find(" in enabled/") != std::string::npos);
}

TEST_CASE("several teams may hold one fixed role, and one commit may hand a team over") {
  World world = shop_for_access();
  team(world, "one", "team: {name: One}, fixedRoleUids: [shared]");
  world.settle();
  world.remove("one");
  team(world, "uno", "team: {name: One}, fixedRoleUids: [shared]");
  team(world, "two", "team: {name: Two}, fixedRoleUids: [shared]");
  world.pass();
  CHECK(world.errors().empty());
  world.settle();
  CHECK(world.status("one").left_behind.size() == 2);
}

TEST_CASE("a child can pass to a request of another kind without leaving the cluster") {
  World world = shop_for_access();
  binding(world, "eng", "Eng", role("r"));
  world.settle();
  team(world, "eng", "team: {name: Eng}");
  world.cluster.on_prune = [](const Json& live) { CHECK(live["kind"] != "Team"); };
  world.settle();
  CHECK(world.status("GrafanaCustomRoleBinding/eng").phase == Phase::Removed);
  CHECK(world.status("GrafanaTeamAccess/eng").phase == Phase::Ready);
}

TEST_CASE("a claim is refused for each rule that it breaks") {
  using Edit = std::function<void(World&)>;
  for (const auto& [error, edit] : std::vector<std::pair<std::string, Edit>>{
           {"AlreadyOwned spec",
            [](World& w) { team(w, "x", "team: {name: X}, fixedRoleUids: [role-46126, role-428500]"); }},
           {"Repeated spec.customRoles[0].uid",
            [](World& w) { team(w, "x", "team: {name: X}, fixedRoleUids: [r], customRoles: [" + role("r") + "]"); }},
           {"InvalidChildName metadata.name", [](World& w) { team(w, std::string(250, 'x'), "team: {name: X}"); }},
           {"InvalidValue spec.target.ref", [](World& w) { acl(w, "x", "name: a, uid: b"); }},
           {"InvalidValue spec.permissions[0]",
            [](World& w) { acl(w, "x", "uid: b", "basicRole: Admin, userId: '1'"); }},
           {"ForeignReference spec.target.ref.name", [](World& w) { acl(w, "x", "name: blog-billing"); }},
           {"ForeignReference spec.permissions[0].teamRef.name",
            [](World& w) { acl(w, "x", "uid: b", "teamRef: {name: bloggers-team}"); }},
           {"Immutable spec.target", [](World& w) { acl(w, "home", "name: shop-billing"); }},
           {"Immutable spec.stackRef.name", [](World& w) { team(w, "bloggers", "team: {name: B}"); }},
           {"ConflictsWithScim spec.team.groups", [](World& w) {
              w.stack("shop", "scim: {}");
              binding(w, "x", "X", role("r"));
            }}}) {
    CAPTURE(error);
    World world;
    world.stack("shop");
    world.stack("blog");
    claim(world, "GrafanaTeamAccess", "bloggers", "team: {name: B}", "blog");
    acl(world, "home", "name: shop-homepage");
    world.publish();
    edit(world);
    CHECK_FALSE(world.pass());
    CHECK(std::ranges::count(world.errors(), error) == 1);
  }
}

TEST_CASE("an ACL names each team by its literal ID, and is held while one is unknown") {
  World world = shop_for_access();
  team(world, "eng", "team: {name: Eng}");
  acl(world, "billing", "name: shop-billing", "teamRef: {name: eng-team}");
  world.publish();
  CHECK(world.status("billing").message == "Waiting for the ID of Team eng-team.");
  world.settle();
  const std::string id = world.cluster.live("Team/eng-team")["status"]["atProvider"]["teamId"].dump();
  const Json published = world.for_provider("FolderPermission/billing");
  CHECK(published ==
        yaml("{folderRef: {name: shop-billing}, permissions: [{permission: View, teamRef: {name: eng-team}, teamId: '" +
             id + "'}]}"));

  acl(world, "billing", "name: shop-billing", "teamRef: {name: elsewhere}");
  world.settle();
  CHECK(world.warnings() == Strings{"UnknownReference spec.permissions[0].teamRef.name"});
  CHECK(world.for_provider("FolderPermission/billing") == published);
  CHECK(world.status("billing").children.at(0).state == ChildState::Held);
}

TEST_CASE("dropping a membership field warns") {
  World world = shop_for_access();
  team(world, "eng", "team: {name: Eng, members: [a@example.org], externalGroups: [g]}");
  world.settle();
  team(world, "eng", "team: {name: Eng, members: [], externalGroups: []}");
  world.settle();
  CHECK(world.warnings() == Strings{"MembershipUnmanaged spec.team.externalGroups"});
}

}  // namespace
}  // namespace stackvend::test
