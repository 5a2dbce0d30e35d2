#include "render/input/kustomize/kustomization.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "render/input/kustomize/patches.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend::kustomize {
namespace {

Position in_kustomization(const PatchEntry& entry, int line, int column) {
  if (!entry.block || line == 0) return entry.text.position;
  return {entry.block->file, entry.block->line + line - 1, entry.block->column + std::max(column, 1) - 1};
}

void relocate(Node& node, const PatchEntry& entry) {
  node.position = in_kustomization(entry, node.position.line, node.position.column);
  for (Node& item : node.items) relocate(item, entry);
  for (Member& member : node.members) {
    member.position = in_kustomization(entry, member.position.line, member.position.column);
    relocate(member.value, entry);
  }
}

void report_relocated(Diagnostics errors, const PatchEntry& entry, Work& work) {
  const auto move = [&](Location& where) { where = in_kustomization(entry, where.line, where.column).location(); };
  for (Diagnostic& error : errors) {
    move(error.where);
    for (Related& related : error.related) move(related.where);
    work.report(error);
  }
}

// A dropped document's faults must still be heard: a repeated key may hide a second request.
template <class Predicate>
void drop_if(Resources& resources, Work& work, Predicate unwanted) {
  std::erase_if(resources, [&](const Resource& resource) {
    if (!unwanted(resource)) return false;
    for (const Diagnostic& error : resource.document.errors) work.report(error);
    return true;
  });
}

bool is_deleted(const Resource& resource) { return resource.document.root.members.empty(); }

void remember_id(Resource& resource) {
  if (resource.earlier.empty() || resource.earlier.back() != resource.id) resource.earlier.push_back(resource.id);
}

std::vector<Resource*> select(Resources& resources, const Target& target, const Position& where, Work& work) {
  std::vector<Resource*> selected;
  if (!work.spend(resources.size() * (1 + target.labels.size() + target.annotations.size()), where)) return selected;
  for (Resource& resource : resources)
    if (target.selects(resource)) selected.push_back(&resource);
  return selected;
}

std::vector<Resource*> named_by(Resources& resources, const Node& patch, Work& work) {
  const ResourceId wanted = id_of(patch);
  std::vector<Resource*> found;
  if (!work.spend(resources.size(), patch.position)) return found;
  for (Resource& resource : resources)
    if (!is_deleted(resource) && resource.was_ever(wanted)) found.push_back(&resource);
  if (found.size() == 1) return found;
  // After another error, the resource may only be missing because of it.
  if (!found.empty() || !work.failed())
    work.refuse(patch.position, "PatchTargetNotFound",
                (found.empty() ? "no resource is " : "several resources are or were ") + describe(wanted),
                "Give the apiVersion, kind, name and namespace that the base has, or select it with target.");
  return {};
}

// With a target, Kustomize turns a patch's labels and annotations into text, so null sets one to "null".
void spell_out_nulls(Node& metadata) {
  for (const char* section : {"labels", "annotations"}) {
    Node* pairs = metadata.find(section);
    if (!pairs) continue;
    for (Member& pair : pairs->members)
      if (pair.value.is_null()) pair.value.scalar = "null";
    if (pairs->is_null()) erase_member(metadata, section);
  }
}

// The fields that name a patch's resource change it only where the options allow.
Node without_identity(Node patch, const PatchEntry& entry) {
  erase_member(patch, "apiVersion");
  if (!entry.allow_kind_change) erase_member(patch, "kind");
  if (Node* metadata = patch.find("metadata")) {
    erase_member(*metadata, "namespace");
    if (!entry.allow_name_change) erase_member(*metadata, "name");
  }
  return patch;
}

bool check_merge_patch(const Node& patch, Work& work) {
  if (!check_identified(patch, patch.position, work)) return false;
  if (patch.text_at("$patch") != "replace" && !patch.find("metadata")->find("$patch")) return true;
  work.refuse(patch.position, "UnsupportedKustomize", "a $patch directive cannot replace a resource or its metadata",
              "Put `$patch: replace` under spec.");
  return false;
}

void apply_merge(Resources& resources, const PatchEntry& entry, const Node& patch, Work& work) {
  if (!check_merge_patch(patch, work)) return;
  Node changes = without_identity(patch, entry);
  if (entry.target) spell_out_nulls(*changes.find("metadata"));
  for (Resource* resource :
       entry.target ? select(resources, *entry.target, entry.position, work) : named_by(resources, patch, work)) {
    if (!work.spend_on_copy(changes, entry.position)) return;
    Node& root = resource->document.root;
    if (changes.text_at("$patch") == "delete") {
      root.members.clear();
      continue;
    }
    if (entry.allow_name_change || entry.allow_kind_change) remember_id(*resource);
    merge_patch(root, changes, work);
    resource->id = id_of(root);
  }
  drop_if(resources, work, is_deleted);
}

void apply_operations(Resources& resources, const PatchEntry& entry, const Node& list, Work& work) {
  const auto operations = decode_json_patch(list, work);
  if (!entry.target)
    work.refuse(entry.position, "InvalidPatch", "a JSON patch needs a target",
                "Add one, such as `target: {kind: GrafanaCloudStackRequest}`.");
  if (!operations || !entry.target) return;
  for (Resource* resource : select(resources, *entry.target, entry.position, work)) {
    Node& root = resource->document.root;
    remember_id(*resource);
    if (apply_json_patch(root, *operations, work) && check_identified(root, entry.position, work))
      resource->id = id_of(root);
  }
}

void add_affix(Resource& resource, const Text& affix, const std::string& renamed, Work& work) {
  Node* name = resource.document.root.find("metadata")->find("name");
  if (affix.value.empty() || !name || !work.spend(renamed.size(), affix.position)) return;
  remember_id(resource);
  name->scalar = renamed;
  resource.id.name = renamed;
}

void set_pairs(Node& metadata, const std::string& section, const std::vector<Member>& pairs, Work& work) {
  for (const Member& pair : pairs) {
    if (const Node* old = metadata.find(section); !old || old->is_null())
      set_member(metadata, {section, pair.position, {.type = Node::Type::Map, .position = pair.position}});
    Node& map = *metadata.find(section);
    if (!map.is_map()) {
      work.refuse(map.position, "WrongType", "metadata." + section + " is not a map", "Write `key: value` lines.");
      return;
    }
    if (!work.spend(map.members.size() + pair.key.size(), pair.position) ||
        !work.spend_on_copy(pair.value, pair.position))
      return;
    set_member(map, pair);
  }
}

}  // namespace

std::vector<Document> read_inline_patch(const PatchEntry& entry, Work& work) {
  const std::string& text = entry.text.value;
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text[start] == '[' && !Json::accept(text))
    work.refuse(entry.text.position, "InvalidPatch", "a patch that starts with [ must be JSON",
                "Quote its keys and strings, or write it as a YAML list of `- op:` entries.");
  YamlFile parsed = read_yaml(text, entry.position.location().file);
  report_relocated(std::move(parsed.errors), entry, work);
  std::vector<Document> documents;
  for (YamlDocument& document : parsed.documents) {
    report_relocated(std::move(document.errors), entry, work);
    if (!work.spend_on_copy(document.root, entry.position)) return {};
    relocate(document.root, entry);
    documents.push_back({.root = std::move(document.root)});
  }
  return documents;
}

void apply_patch(Resources& resources, const PatchEntry& entry, const std::vector<Document>& patch, Work& work) {
  if (patch.empty() && !work.failed())
    work.refuse(entry.position, "InvalidPatch", "the patch is empty", "Remove this entry of patches.");
  for (const Document& document : patch) {
    for (const Diagnostic& error : document.errors) work.report(error);
    if (patch.size() > 1 && (entry.target || document.root.is_list()))
      work.refuse(entry.position, "InvalidPatch", "only merge patches without a target can have several documents",
                  "Give each document its own entry of patches.");
    else if (document.root.is_list())
      apply_operations(resources, entry, document.root, work);
    else
      apply_merge(resources, entry, document.root, work);
  }
}

void set_metadata(Resources& resources, const Kustomization& kustomization, Work& work) {
  const Text& space = kustomization.space;
  const Node value{.position = space.position, .scalar = space.value};
  for (Resource& resource : resources) {
    Node* metadata = resource.document.root.find("metadata");
    if (!metadata || !metadata->is_map()) continue;
    if (!space.value.empty() && work.spend_on_copy(value, space.position)) {
      remember_id(resource);
      set_member(*metadata, {"namespace", space.position, value});
      resource.id.space = space.value;
    }
    add_affix(resource, kustomization.prefix, kustomization.prefix.value + resource.id.name, work);
    add_affix(resource, kustomization.suffix, resource.id.name + kustomization.suffix.value, work);
    set_pairs(*metadata, "labels", kustomization.labels, work);
    set_pairs(*metadata, "annotations", kustomization.annotations, work);
  }
}

void refuse_duplicates(Resources& resources, Work& work) {
  std::map<ResourceId, Location> seen;
  std::erase_if(resources, [&](const Resource& resource) {
    const Location where = resource.document.root.locate("metadata.name");
    const auto [first, is_new] = seen.emplace(resource.id, where);
    if (is_new) return false;
    Diagnostic error{.where = where,
                     .code = "DuplicateResource",
                     .message = describe(resource.id) + " is in the build twice",
                     .remedy = "List it once, or rename one of them in an overlay of its own.",
                     .related = resource.document.reached};
    if (first->second != where) error.related.push_back({first->second, "also given here"});
    work.report(error);
    return true;
  });
}

void drop_local_config(Resources& resources, Work& work) {
  drop_if(resources, work, [](const Resource& resource) {
    const auto local = metadata_entry(resource.document.root, "annotations", "config.kubernetes.io/local-config");
    return local && *local != "false";
  });
}

}  // namespace stackvend::kustomize
