#include <format>

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"
#include "render/kinds/stack/stack.hpp"
#include "render/kit/roles.hpp"

namespace stackvend {
namespace {

using namespace access;

struct Target {
  bool is_folder = true;
  std::optional<std::string> name;
  std::optional<std::string> uid;
};

struct Grant {
  std::string permission;
  std::optional<std::string> basic_role;
  std::optional<std::string> team;
  std::optional<std::string> user_id;
};

struct ContentAccess : Request {
  std::string name;
  std::string stack;
  Target target;
  std::vector<Grant> grants;

  void render(Rendering& out) const override {
    const ResourceType& target_type = target.is_folder ? types::kFolder : types::kDashboard;
    out.claim(in_stack("the ACL of " + target_type.kind + " " + Json(target_key()).dump(), stack, out));
    if (target.name) check_reference(target_type, *target.name, "spec.target.ref.name", out);

    Gate gate = out.require_open_stack();
    Json permissions = Json::array();
    for (const Grant& grant : grants) {
      Json element = {{"permission", grant.permission}};
      if (grant.basic_role) element["role"] = *grant.basic_role;
      if (grant.user_id) element["userId"] = *grant.user_id;
      if (grant.team) {
        check_reference(types::kTeam, *grant.team, std::format("spec.permissions[{}].teamRef.name", permissions.size()),
                        out);
        // The list is atomic: an ID that only the provider wrote would be erased by each sync, for ever.
        const auto id = out.known("teamId " + *grant.team, team_id(out.look_at(types::kTeam, *grant.team)));
        gate = gate && Gate::on_id("teams created", {.type = &types::kTeam, .name = *grant.team}, id.has_value());
        element["teamRef"]["name"] = *grant.team;
        element["teamId"] = id.value_or("");
      }
      permissions.push_back(std::move(element));
    }
    out.want({"access-policy", target.is_folder ? &types::kFolderPermission : &types::kDashboardPermission, name,
              target.uid},
             gate, [&] {
               Json json = {{"permissions", permissions}};
               const std::string sort = lower_case(target_type.kind);
               if (target.uid) json[sort + "Uid"] = *target.uid;
               if (target.name) json[sort + "Ref"]["name"] = *target.name;
               return managed(stack, std::move(json));
             });
  }

  // A baseline object's name and its UID are one target.
  std::string target_key() const {
    for (const BaselineDashboard& baseline : kBaselineDashboards)
      if (target.name == stack + "-" + baseline.name) return target.is_folder ? baseline.folder_uid : baseline.uid;
    return target.uid ? *target.uid : *target.name;
  }

  // An ID from another stack can mean a different team or folder in this one.
  void check_reference(const ResourceType& type, const std::string& object, const std::string& field,
                       Rendering& out) const {
    const std::optional<Owner> owner =
        out.surroundings().owner_of({type.group, type.kind, out.surroundings().id.namespace_, object});
    if (!owner)
      out.findings().warn("UnknownReference", field,
                          "no request renders a " + type.kind + " named " + in_quotes(object),
                          "If it is managed elsewhere, make sure that it belongs to the stack " + stack + ".");
    else if (!owner->stack.empty() && owner->stack != stack)
      out.findings().error("ForeignReference", field,
                           type.kind + " " + object + " belongs to the stack " + owner->stack,
                           "Name one of the stack " + stack + ".");
  }
};

std::unique_ptr<Request> admit_content_access(const Admission& in) {
  auto access = std::make_unique<ContentAccess>();
  access->name = in.id.name;
  access->stack = in.spec.at("stackRef").at("name");
  const Json& target = in.spec.at("target");
  access->target = {target.at("kind") == "Folder", optional_at<std::string>(target.at("ref"), "name"),
                    optional_at<std::string>(target.at("ref"), "uid")};
  for (const Json& json : in.spec.at("permissions"))
    access->grants.push_back(
        {json.at("permission"), optional_at<std::string>(json, "basicRole"),
         json.contains("teamRef") ? optional_at<std::string>(json["teamRef"], "name") : std::nullopt,
         optional_at<std::string>(json, "userId")});
  return access;
}

}  // namespace

Kind content_access_policy_kind() {
  using namespace field;
  Field ref = object("ref", "Give either name or uid.",
                     {text("name", "The name of a Folder or Dashboard object, such as <slug>-billing.").between(1, 253),
                      text("uid", "Its UID in Grafana.").between(1, 190)})
                  .checked(exactly_one_of({"name", "uid"}));
  Field grant =
      object("", "Give one of basicRole, teamRef and userId in each element.",
             {choice("permission", "What is granted.", {"View", "Edit", "Admin"}).required(),
              choice("basicRole", "Everyone with this role.", {"Viewer", "Editor", "Admin"}),
              object("teamRef", "A team.",
                     {text("name", "The name of a Team object, such as <claim>-team.").between(1, 253).required()}),
              text("userId", "The ID of a user or service account.").between(1, 190)})
          .checked(exactly_one_of({"basicRole", "teamRef", "userId"}));
  return {.name = "GrafanaContentAccessPolicy",
          .spec = object("spec", "The whole access list of one folder or dashboard.",
                         {stack_ref(),
                          object("target", "What the list is for.",
                                 {choice("kind", "The kind of target.", {"Folder", "Dashboard"}).required(),
                                  std::move(ref).required()})
                              .required()
                              .immutable(),
                          list("permissions", "The complete list: Grafana drops every other grant.", std::move(grant))
                              .between(1, 100)
                              .required()}),
          .admit = admit_content_access};
}

}  // namespace stackvend
