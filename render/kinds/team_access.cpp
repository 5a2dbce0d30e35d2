#include <algorithm>
#include <format>

#include "render/base/text.hpp"
#include "render/kit/teams.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

using namespace access;
using Names = std::vector<std::string>;

struct Team {
  std::string name;
  std::optional<std::int64_t> existing_id;
  std::optional<std::string> email;
  // Omitted leaves Grafana's alone.
  std::optional<Names> members;
  std::optional<Names> administrators;
  Names external_groups;
  bool ignore_synced_members = true;
  Json preferences;  // passed on as given
};

Json team_for_provider(const Team& team) {
  Json json = {{"name", team.name}, {"ignoreExternallySyncedMembers", team.ignore_synced_members}};
  if (team.email) json["email"] = *team.email;
  if (team.members) json["members"] = *team.members;
  if (team.administrators) json["admins"] = *team.administrators;
  if (!team.external_groups.empty()) json["teamSync"] = one({{"groups", team.external_groups}});
  if (!team.preferences.empty()) json["preferences"] = one(team.preferences);
  return json;
}

void warn_if_dropped(const std::string& field, bool is_set, Rendering& out) {
  if (!is_set && !out.recall("had " + field)) return;
  out.remember("had " + field, "true");
  if (!is_set)
    out.findings().warn("MembershipUnmanaged", "spec.team." + field,
                        "was set before; without it the provider keeps what Grafana has now",
                        "To take that away, edit the team in Grafana.");
}

struct TeamAccess {
  Team team;
  std::vector<Role> custom_roles;
  Names fixed_roles;

  void render(Rendering& out) const {
    const std::string &name = out.name(), &stack = out.stack();
    const Gate open = out.require_references();
    const auto [team_child, id] = claim_team({team.name, team.existing_id}, out, id_in_an_assignment(out));
    out.want(team_child, open, [&] { return managed(stack, team_for_provider(team), Management::Share); });
    warn_if_dropped("members", team.members.has_value(), out);
    warn_if_dropped("administrators", team.administrators.has_value(), out);
    warn_if_dropped("externalGroups", !team.external_groups.empty(), out);
    warn_if_dropped("email", team.email.has_value(), out);
    warn_if_dropped("preferences", !team.preferences.empty(), out);

    const Gate team_known = open && Gate::on_id("team created", team_child, id.has_value());
    const auto assign = [&](Child item, const std::string& uid, Json role) {
      out.claim({in_stack("the assignment of role " + uid, out).what, true});
      item.external_name = uid + ":team:" + id.value_or("");
      out.want(item, team_known, [&] {
        role["teamId"] = *id;
        return managed(stack, std::move(role), Management::Once);
      });
    };
    for (const Role& role : custom_roles) {
      const Child child{"custom-role-" + short_hash(role.uid), &types::kRole, name + "-role-" + short_hash(role.uid),
                        role.uid};
      out.claim(in_stack("role " + role.uid, out));
      out.want(child, open, [&] { return managed(stack, role_for_provider(role)); });
      assign(item(out.name(), "custom", role.uid), role.uid, {{"roleRef", {{"name", child.name}}}});
    }
    for (const std::string& uid : fixed_roles) assign(item(out.name(), "fixed", uid), uid, {{"roleUid", uid}});
  }

  static Child item(const std::string& name, const std::string& sort, const std::string& uid) {
    return {sort + "-role-assignment-" + short_hash(uid), &types::kAssignmentItem,
            name + "-" + sort + "-" + short_hash(uid)};
  }

  std::optional<std::string> id_in_an_assignment(const Rendering& out) const {
    for (const Role& role : custom_roles)
      if (auto id = out.look(item(out.name(), "custom", role.uid)).fact(types::kAssignmentItem.team_id)) return id;
    for (const std::string& uid : fixed_roles)
      if (auto id = out.look(item(out.name(), "fixed", uid)).fact(types::kAssignmentItem.team_id)) return id;
    return std::nullopt;
  }
};

Renderer admit_team_access(const Admission& in) {
  auto access = in.spec.as<TeamAccess>();
  for (Role& role : access.custom_roles) {
    const std::string field = std::format("spec.customRoles[{}]", &role - access.custom_roles.data());
    admit_role(role, field, in);
    if (std::ranges::find(access.fixed_roles, role.uid) != access.fixed_roles.end())
      in.findings.error("Repeated", field + ".uid", in_quotes(role.uid) + " is also under fixedRoleUids",
                        "Remove it there: a custom role is assigned to the team anyway.");
  }
  if (in.accepted) {
    const Team before = in.accepted->as<TeamAccess>().team;
    for (const auto& [field, list] : {std::pair("members", &Team::members), {"administrators", &Team::administrators}})
      if (access.team.*list == Names() && !(before.*list).value_or(Names()).empty())
        warn_of_emptied_list(std::string("spec.team.") + field, in.findings);
  }
  if (!access.team.external_groups.empty()) refuse_groups_beside_scim("spec.team.externalGroups", in);
  return access;
}

Access access_of_team(const Identity& id, const Spec& spec) {
  using enum Grant::Holder;
  const auto [team, custom_roles, fixed_roles] = spec.as<TeamAccess>();
  Access access{team.name, id.name + "-team"};
  add_members(access, User, team.members.value_or(Names()), "member", "members");
  add_members(access, User, team.administrators.value_or(Names()), "administrator", "administrators");
  add_members(access, Group, team.external_groups, "member", "groups");
  for (const Role& role : custom_roles)
    access.grants.push_back(role_grant(access.team_object, role, TeamAccess::item(id.name, "custom", role.uid)));
  for (const std::string& uid : fixed_roles)
    access.grants.push_back(role_grant(access.team_object, {uid, uid}, TeamAccess::item(id.name, "fixed", uid)));
  return access;
}

Field team_field() {
  using namespace field;
  const auto users = [](std::string name, std::string description) {
    return list(std::move(name), std::move(description), text().between(3, 254).addressed()).at_most(100).distinct();
  };
  return object("team", "The team.",
                {text("name", "The team's name in Grafana.").between(1, 190).required().into(&Team::name),
                 existing_team_field().into(&Team::existing_id),
                 text("email", "The team's mail address.").at_most(254).addressed().into(&Team::email),
                 users("members",
                       "Users who already exist in Grafana. The provider cannot remove the last one: with an empty "
                       "list, the request is Degraded while any remain.")
                     .into(&Team::members),
                 users("administrators",
                       "Leave it out to leave them alone; an empty list is treated as under members. Needs provider "
                       "v2.14.0.")
                     .into(&Team::administrators),
                 list("externalGroups", "The identity provider's groups whose members join it.",
                      text().between(1, 256).addressed())
                     .at_most(50)
                     .distinct()
                     .into(&Team::external_groups),
                 flag("ignoreExternallySyncedMembers", "Whether members who came through a group are left alone.")
                     .otherwise(true)
                     .into(&Team::ignore_synced_members),
                 object("preferences", "The team's defaults in Grafana.",
                        {text("homeDashboardUid", "Its home dashboard.").at_most(190),
                         choice("theme", "Its theme.", {"", "light", "dark", "system"}),
                         choice("timezone", "Its time zone.", {"", "utc", "browser"}),
                         choice("weekStart", "Its first day of the week.", {"", "sunday", "monday", "saturday"})})
                     .into(&Team::preferences)})
      .required()
      .into(&TeamAccess::team);
}

}  // namespace

Kind team_access_kind() {
  using namespace field;
  std::vector<Field> role = role_fields();
  role.push_back(text("group", "The role's group in the role picker.").at_most(190).into(&Role::group));
  role.push_back(flag("hidden", "Whether the role picker hides it.").otherwise(false).into(&Role::hidden));
  return {.name = "GrafanaTeamAccess",
          .spec = object(
              "spec", "A team with its members, custom roles and fixed roles.",
              {stack_ref(), team_field(),
               list("customRoles", "Roles to create and assign. Only accessRemoval: Revoke takes one away again.",
                    object(std::move(role)))
                   .at_most(20)
                   .unique_by("uid")
                   .otherwise(Json::array())
                   .into(&TeamAccess::custom_roles),
               list("fixedRoleUids", "Existing roles to assign. Only accessRemoval: Revoke takes one away again.",
                    text().between(1, 190))
                   .at_most(50)
                   .distinct()
                   .otherwise(Json::array())
                   .into(&TeamAccess::fixed_roles)}),
          .policy = {&public_dashboard_section()},
          .admit = admit_team_access,
          .access = access_of_team};
}

}  // namespace stackvend
