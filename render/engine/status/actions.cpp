#include "render/engine/status/actions.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend {
namespace {

using Type = Action::Type;

constexpr std::size_t kMostObjectsNamed = 5;

// The policy's lists are joined across its files, so a file of its own needs no edit of another.
Action add_to_policy(const std::string& purpose, const std::string& in_namespace, const std::string& name,
                     const std::string& uid, const std::string& api_group, const std::string& list) {
  const std::string called = std::format("{}-{}-{}-{}", purpose, in_namespace, shortened(name, 63), uid.substr(0, 8));
  return {Type::Create, "platform/" + called + ".yaml",
          std::format("apiVersion: {}/v1beta1\nkind: {}\nmetadata:\n  name: {}\nspec:\n  {}\n", api_group, kPolicyKind,
                      called, list)};
}

}  // namespace

std::vector<Location> find_entries(const PolicySection& section, const Record& record, const Policy& policy,
                                   const std::string& profile) {
  const Policy::Value& list = policy.contents(section).whole;
  std::vector<Location> found;
  for (std::size_t i = 0; list.faults.empty() && i < list.json.size(); ++i) {
    const Json& entry = list.json[i];
    if (text_at(entry, "/uid") == record.uid && text_at(entry, "/name") == record.id.name &&
        text_at(entry, "/namespace") == record.id.namespace_ &&
        (profile.empty() || text_at(entry, "/profile") == profile))
      found.push_back(list.written.items.at(i).position.location());
  }
  return found;
}

Action authorize(const Authorization& needed, const std::string& api_group) {
  Action action = add_to_policy("delete", needed.namespace_, needed.name, needed.uid, api_group,
                                "deletionAuthorizations:\n    " + authorization_entry(needed));
  action.note = "The platform team creates this file, and keeps it through Review 3, until the stage is Deleted.";
  return action;
}

Action remove_authorization(const Record& record, const Location& entry) {
  return {Type::Remove, entry.file, record.uid,
          std::format("Remove the entry with this UID from deletionAuthorizations, at line {}; or the whole file, if "
                      "it holds nothing else.",
                      entry.line)};
}

Action clear_orphan(const Record& record, const std::string& api_group) {
  const Identity& id = record.id;
  Action action = add_to_policy("cleared", id.namespace_, id.name, record.uid, api_group,
                                std::format("clearedOrphans:\n    - {{namespace: \"{}\", name: \"{}\", uid: \"{}\"}}",
                                            id.namespace_, id.name, record.uid));
  action.note =
      "Once all that it left behind is deleted, this file takes it off the list. After that, the file can go.";
  return action;
}

Action raise_removal_limit(const Location& where, std::size_t limit) {
  return {Type::Set, where.file, std::format("spec:\n  removalLimit: {}\n", limit),
          "If the removals are meant, the platform team sets this, and puts it back afterwards."};
}

Action set_lifecycle(const Record& record, const std::string& external_resources) {
  return {Type::Set, record.path, "spec:\n  lifecycle:\n    externalResources: " + external_resources + "\n",
          std::format("Set this in the {} {}.", record.id.kind, record.id.name)};
}

Action remove_request(const Identity& id, const std::string& file) {
  return {Type::Remove, file, id.kind + "/" + id.name,
          "Remove this request. If the file holds no other, remove the file and its line in any kustomization.yaml; "
          "if the directory holds no other, the directory."};
}

Action dissolve(const Candidate& parent, const std::string& api_group) {
  std::vector<std::string> documents;
  for (Expansion& member : parent.kind->expand(parent.id, {parent.kind->spec, parent.spec})) {
    Json spec = Json::object();
    for (const auto& [key, value] : member.spec.items())
      if (!value.is_null()) spec[key] = value;
    documents.push_back(emit_yaml({{"apiVersion", api_group + "/v1beta1"},
                                   {"kind", member.kind},
                                   {"metadata", {{"name", member.name}, {"namespace", parent.id.namespace_}}},
                                   {"spec", spec}}));
  }
  return {Type::Replace, parent.path, join(documents, "---\n"),
          std::format("Put these in place of the {} {}, in one commit.", parent.id.kind, parent.id.name)};
}

std::vector<Action> look_at_children(const Record& record) {
  // What is withdrawn must go before the next wave can.
  const bool any_withdrawn = std::ranges::count(record.children, Standing::Withdrawn, &ChildRecord::standing) > 0;
  std::vector<std::string> objects;
  for (const ChildRecord& child : record.children) {
    const bool awaited = any_withdrawn ? child.standing == Standing::Withdrawn
                                       : child.standing == Standing::Published && child.is_protected();
    if (awaited && objects.size() < kMostObjectsNamed)
      objects.push_back(child.type.plural + (child.type.group.empty() ? "" : ".") + child.type.group + "/" +
                        child.name);
  }
  if (objects.empty()) return {};
  return {{Type::Run, "", std::format("kubectl --namespace {} describe {}", record.id.namespace_, join(objects, " ")),
           "If this takes long, look at the objects."}};
}

}  // namespace stackvend
