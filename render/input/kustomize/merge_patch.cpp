#include "render/input/kustomize/patches.hpp"

#include "render/base/text.hpp"
#include "render/input/kustomize/resource.hpp"
#include "render/input/yaml/node.hpp"

namespace stackvend::kustomize {
namespace {

// Kustomize keeps the quotes of the value that it replaces, so 8 over "7" gives "8".
bool inherits_quotes(const Node& old, const Node& value) {
  if (!old.scalar.is_string() || value.scalar.is_string()) return false;
  const std::optional<Json> unquoted = resolve_plain_scalar(text_of(old));
  return !unquoted || !unquoted->is_string();
}

bool check_compatible(const Node& old, const Member& change, Work& work) {
  if (old.is_null() || (old.type == change.value.type && !inherits_quotes(old, change.value))) return true;
  work.report({.where = change.position.location(),
               .code = "PatchFailed",
               .message = "the patch gives " + in_quotes(change.key) + " as " +
                          std::string(describe_type(change.value)) + ", but it is " + std::string(describe_type(old)),
               .remedy = "Give the same type, or replace the field with a JSON patch.",
               .related = {{old.position.location(), "the value that this patches"}}});
  return false;
}

void merge_member(Node& map, const Member& change, Work& work) {
  Node* old = map.find(change.key);
  if (old && !change.value.is_null() && !check_compatible(*old, change, work)) return;
  const std::string directive = change.value.text_at("$patch");
  if (change.value.is_null() || directive == "delete") {
    erase_member(map, change.key);
  } else if (!change.value.is_map()) {
    set_member(map, change);
  } else if (old && old->is_map() && directive != "replace") {
    merge_patch(*old, change.value, work);
  } else {
    Member fresh{change.key, change.position, {.type = Node::Type::Map, .position = change.value.position}};
    merge_patch(fresh.value, change.value, work);
    set_member(map, std::move(fresh));
  }
}

}  // namespace

void merge_patch(Node& map, const Node& patch, Work& work) {
  for (const Member& change : patch.members) {
    if (!work.spend(map.members.size(), change.position)) return;
    if (change.key != "$patch")
      merge_member(map, change, work);
    else if (change.value.scalar != "merge" && change.value.scalar != "replace")
      work.refuse(change.value.position, "InvalidPatch", "this is not a $patch directive",
                  "Use one of: merge, replace, delete.");
  }
}

}  // namespace stackvend::kustomize
