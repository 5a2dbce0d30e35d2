#include "render/kit/teams.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

using namespace access;

struct RoleBinding {
  std::string team_name;
  std::optional<std::int64_t> existing_team;
  std::vector<std::string> groups;
  Role role;

  void render(Rendering& out) const {
    const std::string &name = out.name(), &stack = out.stack();
    const Child team = claim_team({team_name, existing_team}, out).child;
    out.claim(in_stack("role " + role.uid, out));
    // A RoleAssignment owns the role's whole set of assignees.
    out.claim(in_stack("the assignment of role " + role.uid, out));

    const std::optional<std::string> first_uid = out.known("firstRoleUid", std::nullopt, role.uid);
    const Gate gate = out.require_references();
    const Child role_child{"role", &types::kRole, name + "-role", role.uid};
    out.want(team, gate, [&] {
      return managed(stack, {{"name", team_name}, {"teamSync", one({{"groups", groups}})}}, Management::Share);
    });
    out.want(role_child, gate, [&] { return managed(stack, role_for_provider(role)); });
    out.want({"role-assignment", &types::kAssignment, name + "-assignment", role.uid}, gate, [&] {
      Json assignment = {{"roleRef", {{"name", role_child.name}}}, {"teamRefs", one({{"name", team.name}})}};
      // The UID can change while the role fails, and the provider does not resolve a reference again.
      if (first_uid != role.uid) assignment["roleUid"] = role.uid;
      return managed(stack, std::move(assignment));
    });
  }
};

Renderer admit_binding(const Admission& in) {
  auto binding = in.spec.as<RoleBinding>();
  admit_role(binding.role, "spec.role", in);
  for (std::optional<std::string>* text : {&binding.role.display_name, &binding.role.description})
    if (*text == "") text->reset();
  refuse_groups_beside_scim("spec.team.groups", in);
  return binding;
}

Access access_of_binding(const Identity& id, const Spec& spec) {
  const auto binding = spec.as<RoleBinding>();
  Access access{binding.team_name, id.name + "-team"};
  add_members(access, Grant::Holder::Group, binding.groups, "member", "groups");
  access.grants.push_back(
      role_grant(access.team_object, binding.role, {.type = &types::kAssignment, .name = id.name + "-assignment"}));
  return access;
}

}  // namespace

Kind custom_role_binding_kind() {
  using namespace field;
  return {
      .name = "GrafanaCustomRoleBinding",
      .spec = object(
          "spec", "One team that follows groups of the identity provider, with one custom role that only it holds.",
          {stack_ref(),
           object("team", "The team.",
                  {text("name", "The team's name in Grafana.").between(1, 190).required().into(&RoleBinding::team_name),
                   existing_team_field().into(&RoleBinding::existing_team),
                   list("groups", "The identity provider's groups whose members join it.",
                        text().between(1, 256).addressed())
                       .between(1, 50)
                       .distinct()
                       .required()
                       .into(&RoleBinding::groups)})
               .required(),
           object("role", "The custom role.", role_fields()).required().into(&RoleBinding::role)}),
      .policy = {&public_dashboard_section()},
      .admit = admit_binding,
      .access = access_of_binding};
}

}  // namespace stackvend
