#include <format>

#include "render/base/text.hpp"
#include "render/kit/teams.hpp"

namespace stackvend {
namespace {

using namespace access;

struct AclTarget {
  enum class Type { Folder, Dashboard } type = Type::Folder;
  std::optional<std::string> name;
  std::optional<std::string> uid;

  bool is_folder() const { return type == Type::Folder; }
  const ResourceType* list_type() const {
    return is_folder() ? &types::kFolderPermission : &types::kDashboardPermission;
  }
};

struct AclEntry {
  std::string permission;
  std::optional<std::string> basic_role;
  std::optional<std::string> team;
  std::optional<std::string> user_id;
};

struct ContentAccess {
  AclTarget target;
  std::vector<AclEntry> grants;

  void render(Rendering& out) const {
    const ResourceType& target_type = target.is_folder() ? types::kFolder : types::kDashboard;
    out.claim(in_stack("the ACL of " + target_type.kind + " " + Json(target_key(out.stack())).dump(), out));
    if (target.name) check_reference(target_type, *target.name, "spec.target.ref.name", out);

    Gate gate = out.require_references();
    Json permissions = Json::array();
    for (const AclEntry& grant : grants) {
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
    out.want({"access-policy", target.list_type(), out.name(), target.uid}, gate, [&] {
      Json json = {{"permissions", permissions}};
      const std::string sort = lower_case(target_type.kind);
      if (target.uid) json[sort + "Uid"] = *target.uid;
      if (target.name) json[sort + "Ref"]["name"] = *target.name;
      return managed(out.stack(), std::move(json));
    });
  }

  // A baseline object's name and its UID are one target.
  std::string target_key(const std::string& stack) const {
    for (const BaselineDashboard& baseline : kBaselineDashboards)
      if (target.name == stack + "-" + baseline.name) return target.is_folder() ? baseline.folder_uid : baseline.uid;
    return target.uid ? *target.uid : *target.name;
  }

  // An ID from another stack can mean a different team or folder in this one.
  static void check_reference(const ResourceType& type, const std::string& object, const std::string& field,
                              Rendering& out) {
    const std::string& stack = out.stack();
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

Access access_of_list(const Identity& id, const Spec& spec) {
  using enum Grant::Holder;
  const auto [target, entries] = spec.as<ContentAccess>();
  Access access{(target.is_folder() ? "folder " : "dashboard ") + target.uid.value_or(target.name.value_or(""))};
  for (const auto& [permission, basic_role, team, user_id] : entries)
    access.grants.push_back({team         ? Team
                             : basic_role ? BasicRole
                                          : UserId,
                             team.value_or(basic_role.value_or(user_id.value_or(""))),
                             permission + " on " + access.subject, "permissions",
                             name_of(Child{.type = target.list_type(), .name = id.name})});
  return access;
}

}  // namespace

Kind content_access_policy_kind() {
  using namespace field;
  Field ref = object("ref", "Give either name or uid.",
                     {text("name", "The name of a Folder or Dashboard object, such as <slug>-billing.")
                          .between(1, 253)
                          .into(&AclTarget::name),
                      text("uid", "Its UID in Grafana.")
                          .between(1, 190)
                          .demanded_form("^[a-zA-Z0-9_-]+$", "letters, digits, hyphens and underscores")
                          .into(&AclTarget::uid)})
                  .with_exactly_one_of({"name", "uid"});
  Field grant =
      object(
          "", "Give one of basicRole, teamRef and userId in each element.",
          {choice("permission", "What is granted.", {"View", "Edit", "Admin"}).required().into(&AclEntry::permission),
           choice("basicRole", "Everyone with this role.", {"Viewer", "Editor", "Admin"}).into(&AclEntry::basic_role),
           object("teamRef", "A team.",
                  {text("name", "The name of a Team object, such as <claim>-team.")
                       .between(1, 253)
                       .required()
                       .into(&AclEntry::team)}),
           text("userId", "The ID of a user or service account.").between(1, 190).into(&AclEntry::user_id)})
          .with_exactly_one_of({"basicRole", "teamRef", "userId"});
  return {.name = "GrafanaContentAccessPolicy",
          .spec = object(
              "spec", "The whole access list of one folder or dashboard.",
              {stack_ref(),
               object("target", "What the list is for.",
                      {choice("kind", "The kind of target.", {"Folder", "Dashboard"}).required().into(&AclTarget::type),
                       std::move(ref).required()})
                   .required()
                   .immutable()
                   .into(&ContentAccess::target),
               list("permissions", "The complete list: Grafana drops every other grant.", std::move(grant))
                   .between(1, 100)
                   .required()
                   .into(&ContentAccess::grants)}),
          .admit = [](const Admission& in) -> Renderer { return in.spec.as<ContentAccess>(); },
          .access = access_of_list};
}

}  // namespace stackvend
