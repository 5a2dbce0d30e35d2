#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "render/base/json.hpp"
#include "render/model/observation.hpp"
#include "tests/support/memory_tree.hpp"

namespace stackvend::test {

// Argo CD, the API server, the provider and External Secrets, in memory.
class Cluster {
 public:
  // Argo CD: applies what `output` holds, and starts deleting what it lacks unless the live object says Prune=false.
  // With a `unit` such as "manifests/ns/slug", only that Application syncs.
  void sync(const MemoryTree& output, Time now, const std::string& unit = "");
  // The controllers look at each object once, and finish deleting those that are not `stuck`. What an ExternalSecret
  // generates starts to go when that does. If erased, it comes back once the ExternalSecret is applied anew or
  // released.
  void run_controllers(Time now);

  // Objects are named "Kind/name". An edit lasts until the object is applied anew or `release`d.
  bool has(const std::string& object) const { return key_of(object).has_value(); }
  const Json& live(const std::string& object) const { return objects_.at(key_of(object).value()).json; }
  void edit(const std::string& object, const std::function<void(Json&)>& change);
  void set_condition(const std::string& object, const std::string& type, const std::string& status);
  void release(const std::string& object) { objects_.at(key_of(object).value()).settled = false; }
  void erase(const std::string& object);
  // A prerequisite, which no Application has.
  void install(const Json& object);

  const CompleteObservation& view() const { return view_; }
  std::size_t size() const { return objects_.size(); }

  std::set<std::string> stuck;
  // Called with the live object as Argo CD or the garbage collector starts to delete it.
  std::function<void(const Json&)> on_prune;
  // Called with the live object and its new manifest as Argo CD applies that.
  std::function<void(const Json&, const Json&)> on_edit;

 private:
  struct Object {
    Json json;
    std::string path;
    std::string file_id;
    bool settled = false;
    std::optional<ObjectKey> owner;  // of a generated object, which has no path
  };

  std::optional<ObjectKey> key_of(const std::string& object) const;
  void apply(const MemoryTree& output, const std::string& path, const std::string& file_id, Time now);
  bool generate(const ObjectKey& maker, Time now);
  void collect_garbage(Time now);
  void publish(const ObjectKey& key);

  std::map<ObjectKey, Object> objects_;
  std::map<std::string, ObjectKey> by_path_;
  CompleteObservation view_;
};

// Valid until the next call.
const Json& parsed_manifest(const MemoryTree& output, const std::string& file_id);

// "Kind/name"
std::string name_of(const Json& object);

}  // namespace stackvend::test
