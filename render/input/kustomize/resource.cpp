#include "render/input/kustomize/resource.hpp"

#include <algorithm>
#include <utility>

#include "render/base/text.hpp"

namespace stackvend::kustomize {
namespace {

std::string metadata_text(const Node& root, std::string_view key) {
  const Node* metadata = root.find("metadata");
  const Node* value = metadata ? metadata->find(key) : nullptr;
  return value ? text_of(*value) : "";
}

}  // namespace

bool Resource::was_ever(const ResourceId& wanted) const {
  if (wanted.group != id.group || wanted.version != id.version) return false;
  return wanted == id || std::ranges::any_of(earlier, [&](const ResourceId& old) {
           return old.name == wanted.name && old.space == wanted.space && old.kind == wanted.kind;
         });
}

std::vector<ResourceId> Resource::ids_as_written() const {
  std::vector<ResourceId> ids = earlier;
  ids.emplace_back(id).space = metadata_text(document.root, "namespace");
  return ids;
}

ResourceId id_of(const Node& root) {
  ResourceId id{.name = metadata_text(root, "name"),
                .space = metadata_text(root, "namespace"),
                .kind = root.text_at("kind"),
                .version = root.text_at("apiVersion")};
  if (id.space.empty()) id.space = "default";
  if (const std::size_t slash = id.version.find('/'); slash != std::string::npos) {
    id.group = id.version.substr(0, slash);
    id.version.erase(0, slash + 1);
  }
  return id;
}

std::string describe(const ResourceId& id) {
  return in_quotes(id.kind + "/" + id.name) + (id.space == "default" ? "" : " in " + in_quotes(id.space));
}

bool check_identified(const Node& root, const Position& where, Work& work) {
  const ResourceId id = id_of(root);
  if (!id.kind.empty() && !id.name.empty()) return true;
  work.refuse(where, "UnnamedResource",
              std::string("the document has no ") + (id.kind.empty() ? "kind" : "metadata.name"),
              "Each resource and merge patch needs kind and metadata.name. Check their spelling and indentation.");
  return false;
}

std::string text_of(const Node& value) {
  if (value.scalar.is_null()) return "";
  return value.scalar.is_string() ? value.scalar.get<std::string>() : value.scalar.dump();
}

std::optional<std::string> metadata_entry(const Node& root, std::string_view section, std::string_view key) {
  const Node* node = &root;
  for (const std::string_view step : {std::string_view("metadata"), section, key}) {
    node = node->find(step);
    if (!node) return std::nullopt;
  }
  return text_of(*node);
}

void set_member(Node& map, Member member) {
  const auto found = std::ranges::find(map.members, member.key, &Member::key);
  if (found == map.members.end())
    map.members.push_back(std::move(member));
  else
    *found = std::move(member);
}

void erase_member(Node& map, std::string_view key) {
  std::erase_if(map.members, [&](const Member& member) { return member.key == key; });
}

}  // namespace stackvend::kustomize
