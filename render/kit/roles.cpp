#include "render/kit/roles.hpp"

#include <algorithm>
#include <format>

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"
#include "render/kinds/stack/spec.hpp"

namespace stackvend::access {
namespace {

constexpr std::string_view kPublicDashboards = "dashboards.public:write";

bool may_publish_dashboards(const Admission& in) {
  const auto exempt = in.policy.value(public_dashboard_section(), in.findings, "spec.stackRef");
  return exempt && in.stack && std::ranges::find(*exempt, decode_stack(*in.stack).profile) != exempt->end();
}

}  // namespace

std::vector<Field> role_fields() {
  using namespace field;
  return {
      text("name", "The role's name in Grafana.").between(1, 190).required(),
      text("uid", "The role's UID, unique in the stack.")
          .between(1, 190)
          .matching("^[a-zA-Z0-9._-]+$", "letters, digits and . _ -")
          .required(),
      text("displayName", "Shown in Grafana's role picker.").at_most(190),
      text("description", "What the role is for.").at_most(1024),
      list("permissions",
           "What the role allows. dashboards.public:write is removed unless the policy exempts the stack's profile.",
           object({text("action", "Such as dashboards:read.").between(1, 190).required(),
                   text("scope", "Such as folders:*.").at_most(190)}))
          .between(1, 200)
          .required()};
}

const Section<std::vector<std::string>>& public_dashboard_section() {
  static const Section<std::vector<std::string>> section{
      {.field = field::list("publicDashboardProfiles",
                            "The stack profiles whose custom roles may make dashboards public.", field::nonempty())},
      [](const Json& json) { return json.get<std::vector<std::string>>(); }};
  return section;
}

Role admit_role(const Json& json, const std::string& field, const Admission& in) {
  Role role{json.at("name"),
            json.at("uid"),
            optional_at<std::string>(json, "displayName"),
            optional_at<std::string>(json, "description"),
            optional_at<std::string>(json, "group"),
            optional_at<bool>(json, "hidden")};
  const Json& asked = json.at("permissions");
  for (std::size_t i = 0; i < asked.size(); ++i) {
    Permission permission{asked[i].at("action"), optional_at<std::string>(asked[i], "scope")};
    if (permission.action != kPublicDashboards || may_publish_dashboards(in))
      role.permissions.push_back(std::move(permission));
    else
      in.findings.warn("PermissionRemoved", std::format("{}.permissions[{}]", field, i),
                       std::format("{} is left out of the role", kPublicDashboards),
                       "Only a stack whose profile is under publicDashboardProfiles may grant it.");
  }
  if (role.permissions.empty())
    in.findings.error("EmptyRole", field + ".permissions",
                      std::format("without {}, the role has no permission", kPublicDashboards),
                      "Add another permission, or remove the role.");
  return role;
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

void refuse_groups_beside_scim(const std::string& field, const Admission& in) {
  if (in.stack_findings && in.stack_findings->failed_at("spec.scim"))
    in.findings.error("ConflictsWithScim", field, "groups cannot be mapped while the stack's request has spec.scim",
                      "Remove spec.scim from the stack's request.");
}

Claim in_stack(const std::string& what, const std::string& stack, const Rendering& out) {
  return {what + " on stack " + out.surroundings().id.namespace_ + "/" + stack};
}

// Grafana does not tell team names apart by case.
Claim team_claim(const std::string& name, const std::string& stack, const Rendering& out) {
  return in_stack("team " + Json(lower_case(name)).dump(), stack, out);
}

std::optional<std::string> team_id(const Lookup& team) {
  std::optional<std::string> id = team.fact(types::kTeam.team_id);
  return id && positive_integer(*id) ? id : std::nullopt;
}

}  // namespace stackvend::access
