#include "render/engine/group/links.hpp"

#include "render/base/vectors.hpp"
#include "render/engine/admission/intake.hpp"

namespace stackvend {
namespace {

Link hash(std::string_view text) { return std::hash<std::string_view>{}(text); }

Link link_of_stack(const std::string& slug) { return hash("stack " + slug); }

}  // namespace

Link link_of(const Identity& request) {
  return request.kind == kStackKind ? link_of_stack(request.name) : hash(to_string(request));
}

Link link_of(const ObjectKey& child) { return link_of(child_claim(child)); }

Link object_hash(const ObjectKey& object) {
  return (hash(object.kind) * 31 + hash(object.namespace_)) * 31 + hash(object.name);
}

Link link_of(const Claim& claim) { return hash(subject_of(claim)); }

Link link_of_path(const std::string& path) { return hash(path); }
Link link_of_stack_limit(const std::string& in_namespace) { return hash("new stacks in " + in_namespace); }
Link link_of_unit(std::string_view directory) { return hash(directory); }

Link link_of_name(const std::string& kind, const std::string& name) { return hash(kind + " named " + name); }

Links links_of(const Folder& folder, const RenderSettings& settings) {
  Links links = links_beside_documents(folder);
  for (const Document& document : folder.documents) append(links, links_of(document, folder, settings));
  sort_unique(links);
  return links;
}

Links links_beside_documents(const Folder& folder) {
  Links links{link_of_path(folder.path)};
  for (const UnreadDocument& unread : folder.unread) links.push_back(link_of_name(unread.kind, unread.name));
  return links;
}

Links links_of(const Document& document, const Folder& folder, const RenderSettings& settings) {
  Links links{link_of_path(path_of(folder, document)), link_of(identity_of(document.root, settings))};
  if (const std::string stack = document.root.text_at("spec.stackRef.name"); !stack.empty())
    links.push_back(link_of_stack(stack));
  return links;
}

Links links_of(const Record& record) {
  Links links{link_of(record.id), link_of_unit(record.directory())};
  for (const Identity& referred : record.references) links.push_back(link_of(referred));
  if (record.parent) links.push_back(link_of(*record.parent));
  return links;
}

}  // namespace stackvend
