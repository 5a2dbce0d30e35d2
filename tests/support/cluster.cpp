#include "tests/support/cluster.hpp"

#include "daemon/demo/provider.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/provider/object_parser.hpp"

namespace stackvend::test {
namespace {

bool is_terminating(const Json& live) { return live["metadata"].contains("deletionTimestamp"); }

ObjectKey key_in(const Json& manifest) {
  const std::string api_version = manifest["apiVersion"];
  return {api_version.substr(0, api_version.find('/')), manifest["kind"], manifest["metadata"]["namespace"],
          manifest["metadata"]["name"]};
}

}  // namespace

// Parsing is most of a sync's cost, and the histories of a model test share most of their files.
const Json& parsed_manifest(const MemoryTree& output, const std::string& file_id) {
  thread_local std::unordered_map<std::string, Json> manifests;
  if (manifests.size() > 20'000) manifests.clear();
  Json& manifest = manifests[file_id];
  if (manifest.is_null()) manifest = parse_yaml(output.read({.id = file_id}), "manifest").documents.at(0);
  return manifest;
}

std::string name_of(const Json& object) {
  return object.at("kind").get<std::string>() + "/" + object.at("metadata").at("name").get<std::string>();
}

void Cluster::sync(const MemoryTree& output, Time now, const std::string& unit) {
  const std::string prefix = unit.empty() ? "manifests/" : unit + "/";
  const FileMap wanted = output.ids();
  for (auto& [key, object] : objects_) {
    if (!object.path.starts_with(prefix) || wanted.contains(object.path) || is_terminating(object.json)) continue;
    // When a directory vanishes, so does its Application, and its objects stay.
    if (!wanted.contains(object.path.substr(0, object.path.rfind('/')) + "/README.md")) continue;
    if (object.json["metadata"]["annotations"].value("argocd.argoproj.io/sync-options", "").find("Prune=false") !=
        std::string::npos)
      continue;
    if (on_prune) on_prune(object.json);
    object.json["metadata"]["deletionTimestamp"] = format_time(now);
    publish(key);
  }
  for (const auto& [path, id] : wanted)
    if (path.starts_with(prefix) && path.ends_with(".yaml")) apply(output, path, id, now);
}

void Cluster::apply(const MemoryTree& output, const std::string& path, const std::string& file_id, Time now) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) {
    const auto live = objects_.find(known->second);
    if (live != objects_.end() && (live->second.file_id == file_id || is_terminating(live->second.json))) return;
  }
  const Json& manifest = parsed_manifest(output, file_id);
  const ObjectKey key = key_in(manifest);
  Object& object = objects_[key];
  if (on_edit && !object.json.is_null()) on_edit(object.json, manifest);
  object = {demo::apply_manifest(manifest, object.json, now), path, file_id};
  by_path_[path] = key;
  publish(key);
}

void Cluster::run_controllers(Time now) {
  collect_garbage(now);
  for (auto entry = objects_.begin(); entry != objects_.end();) {
    auto& [key, object] = *entry;
    if (is_terminating(object.json) && !stuck.contains(name_of(object.json))) {
      view_.objects.erase(key);
      entry = objects_.erase(entry);
      continue;
    }
    if (!object.settled && !is_terminating(object.json)) {
      object.json = demo::run_controller(std::move(object.json), now);
      publish(key);
      object.settled = view_.objects[key].ready.status == Truth::True || key.kind == "ProviderConfig";
      if (!generate(key, now)) object.settled = false;
    }
    ++entry;
  }
}

// False while its earlier object is still being deleted.
bool Cluster::generate(const ObjectKey& maker, Time now) {
  const std::optional<Json> manifest = demo::generated_manifest(objects_.at(maker).json);
  if (!manifest) return true;
  const ObjectKey key = key_in(*manifest);
  Object& object = objects_[key];
  if (!object.json.is_null() && is_terminating(object.json)) return false;
  object = {.json = demo::apply_manifest(*manifest, object.json, now), .owner = maker};
  publish(key);
  return true;
}

void Cluster::collect_garbage(Time now) {
  for (auto& [key, object] : objects_) {
    if (!object.owner || is_terminating(object.json)) continue;
    const auto owner = objects_.find(*object.owner);
    if (owner != objects_.end() && !is_terminating(owner->second.json)) continue;
    if (on_prune) on_prune(object.json);
    object.json["metadata"]["deletionTimestamp"] = format_time(now);
    publish(key);
  }
}

void Cluster::edit(const std::string& object, const std::function<void(Json&)>& change) {
  const ObjectKey key = key_of(object).value();
  change(objects_.at(key).json);
  objects_.at(key).settled = true;
  publish(key);
}

void Cluster::set_condition(const std::string& object, const std::string& type, const std::string& status) {
  edit(object, [&](Json& live) {
    for (Json& condition : live["status"]["conditions"])
      if (condition["type"] == type) condition["status"] = status;
  });
}

void Cluster::install(const Json& object) {
  objects_[key_in(object)] = {.json = object, .settled = true};
  publish(key_in(object));
}

void Cluster::erase(const std::string& object) {
  const ObjectKey key = key_of(object).value();
  objects_.erase(key);
  view_.objects.erase(key);
}

std::optional<ObjectKey> Cluster::key_of(const std::string& object) const {
  for (const auto& [key, unused] : objects_)
    if (key.kind + "/" + key.name == object) return key;
  return std::nullopt;
}

void Cluster::publish(const ObjectKey& key) { view_.objects[key] = cut_down(objects_.at(key).json).value().object; }

}  // namespace stackvend::test
