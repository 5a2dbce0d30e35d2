#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

// What the three kinds of access share: teams, custom roles and the public-dashboard filter.
namespace stackvend::access {

struct Permission {
  std::string action;
  std::optional<std::string> scope;
};

struct Role {
  std::string name;
  std::string uid;
  std::optional<std::string> display_name;
  std::optional<std::string> description;
  std::optional<std::string> group;
  std::optional<bool> hidden;
  std::vector<Permission> permissions;
};

std::vector<Field> role_fields();
const Section<std::vector<std::string>>& public_dashboard_section();

// Takes the right to make dashboards public from the role at `field`, unless the stack's profile is exempt.
void admit_role(Role& role, const std::string& field, const Admission& in);
// forProvider of a Role.
Json role_for_provider(const Role& role);

// That a team has a custom role, through `child`.
Grant role_grant(const std::string& team_object, const Role& role, const Child& child);
// That each of these has a place in the team. `list` is the field that names them.
void add_members(Access& access, Grant::Holder type, const std::vector<std::string>& holders, const std::string& right,
                 const std::string& list);

// Group mapping and SCIM would both own a team's members.
void refuse_groups_beside_scim(const std::string& field, const Admission& in);

}  // namespace stackvend::access
