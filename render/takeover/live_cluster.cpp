#include "render/provider/object_parser.hpp"
#include "render/takeover/takeover.hpp"

namespace stackvend {
namespace {

// From a manager's fieldsV1. Lists that are merged by key count as one field.
void add_owned(const Json& fields, const Json::json_pointer& at, std::set<std::string>& pointers) {
  bool is_leaf = true;
  for (const auto& [key, inner] : fields.items()) {
    if (!key.starts_with("f:")) continue;
    is_leaf = false;
    add_owned(inner, at / key.substr(2), pointers);
  }
  if (is_leaf && !at.empty()) pointers.insert(at.to_string());
}

std::set<std::string> composed_only(const Json& object) {
  std::set<std::string> composed, others;
  for (const Json& entry : value_at(object, "/metadata/managedFields"))
    add_owned(value_at(entry, "/fieldsV1/f:spec", Json::object()), Json::json_pointer(),
              text_at(entry, "/manager").starts_with("apiextensions.crossplane.io/composed") ? composed : others);
  std::erase_if(composed, [&](const std::string& pointer) { return others.contains(pointer); });
  return composed;
}

}  // namespace

void LiveCluster::add(const Json& object) {
  std::optional<ParsedObject> parsed = cut_down(object);
  if (!parsed) return;
  LiveObject live{.api_version = text_at(object, "/apiVersion"),
                  .uid = parsed->object.uid,
                  .external_name = parsed->object.fact(Fact::ExternalName).value_or(""),
                  .request = parsed->object.fact(Fact::Request).value_or(""),
                  .spec = value_at(object, "/spec"),
                  .composed_only = composed_only(object)};
  for (const Json& owner : value_at(object, "/metadata/ownerReferences"))
    if (!live.owner || value_at(owner, "/controller") == true)
      live.owner = {text_at(owner, "/apiVersion"),
                    {text_at(owner, "/kind"), parsed->key.namespace_, text_at(owner, "/name")},
                    text_at(owner, "/uid")};
  objects[parsed->key] = std::move(live);
  view.objects[parsed->key] = std::move(parsed->object);
}

}  // namespace stackvend
