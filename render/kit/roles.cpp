#include "render/kit/roles.hpp"

#include <algorithm>
#include <format>

#include "render/base/text.hpp"

namespace stackvend::access {
namespace {

constexpr std::string_view kPublicDashboards = "dashboards.public:write";

bool may_publish_dashboards(const Admission& in) {
  const auto exempt = in.policy.value(public_dashboard_section(), in.findings, "spec.stackRef");
  const std::optional<StackSpec> stack = exempt ? accepted_stack(in) : std::nullopt;
  return stack && std::ranges::count(*exempt, stack->profile) > 0;
}

}  // namespace

std::vector<Field> role_fields() {
  using namespace field;
  return {
      text("name", "The role's name in Grafana.").between(1, 190).required().into(&Role::name),
      text("uid", "The role's UID, unique in the stack.")
          .between(1, 190)
          .matching("^[a-zA-Z0-9._-]+$", "letters, digits and . _ -")
          .required()
          .into(&Role::uid),
      text("displayName", "Shown in Grafana's role picker.").at_most(190).into(&Role::display_name),
      text("description", "What the role is for.").at_most(1024).into(&Role::description),
      list("permissions",
           "What the role allows. dashboards.public:write is removed unless the policy exempts the stack's profile.",
           object({text("action", "Such as dashboards:read.").between(1, 190).required().into(&Permission::action),
                   text("scope", "Such as folders:*.").at_most(190).into(&Permission::scope)}))
          .between(1, 200)
          .required()
          .into(&Role::permissions)};
}

const Section<std::vector<std::string>>& public_dashboard_section() {
  static const Section<std::vector<std::string>> section{
      {.field = field::list("publicDashboardProfiles",
                            "The stack profiles whose custom roles may make dashboards public.", field::nonempty())}};
  return section;
}

void admit_role(Role& role, const std::string& field, const Admission& in) {
  const std::vector<Permission> asked = std::exchange(role.permissions, {});
  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (asked[i].action != kPublicDashboards || may_publish_dashboards(in))
      role.permissions.push_back(asked[i]);
    else
      in.findings.warn("PermissionRemoved", std::format("{}.permissions[{}]", field, i),
                       std::format("{} is left out of the role", kPublicDashboards),
                       "Only a stack whose profile is under publicDashboardProfiles may grant it.");
  }
  if (role.permissions.empty())
    in.findings.error("EmptyRole", field + ".permissions",
                      std::format("without {}, the role has no permission", kPublicDashboards),
                      "Add another permission, or remove the role.");
}

Json role_for_provider(const Role& role) {
  // The provider fails on a Role that leaves autoIncrementVersion out.
  Json json = {{"name", role.name}, {"uid", role.uid}, {"global", false}, {"autoIncrementVersion", false}};
  if (role.display_name) json["displayName"] = *role.display_name;
  if (role.description) json["description"] = *role.description;
  if (role.group) json["group"] = *role.group;
  if (role.hidden) json["hidden"] = *role.hidden;
  for (const Permission& permission : role.permissions) {
    Json& element = json["permissions"].emplace_back(Json{{"action", permission.action}});
    if (permission.scope) element["scope"] = *permission.scope;
  }
  return json;
}

Grant role_grant(const std::string& team_object, const Role& role, const Child& child) {
  Grant grant{Grant::Holder::Team, team_object, "role " + role.name, "role " + role.uid, name_of(child)};
  for (const auto& [action, scope] : role.permissions)
    grant.permissions.push_back(scope && !scope->empty() ? action + " on " + *scope : action);
  return grant;
}

void add_members(Access& access, Grant::Holder type, const std::vector<std::string>& holders, const std::string& right,
                 const std::string& list) {
  for (const std::string& holder : holders)
    access.grants.push_back(
        {type, holder, right, list, name_of(Child{.type = &types::kTeam, .name = access.team_object})});
}

void refuse_groups_beside_scim(const std::string& field, const Admission& in) {
  if (const Findings* of_stack = in.referent(kStackKind).findings; of_stack && of_stack->failed_at("spec.scim"))
    in.findings.error("ConflictsWithScim", field, "groups cannot be mapped while the stack's request has spec.scim",
                      "Remove spec.scim from the stack's request.");
}

}  // namespace stackvend::access
