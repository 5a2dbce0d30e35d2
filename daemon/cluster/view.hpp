#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "daemon/cluster/object_table.hpp"
#include "daemon/cluster/reader.hpp"

namespace stackvend::cluster {

// What is known of the cluster: written by the followers' threads, read by passes.
class View {
 public:
  // False if the type was there already.
  bool add(const ResourceType& type);

  void identified(const std::string& cluster_uid);
  void unidentified(const std::string& problem);
  // `objects` is complete and current, and was read from the cluster with that UID.
  void publish(const ResourceType& type, const std::string& cluster_uid, const ObjectTable& objects);
  void heard_from(const ResourceType& type);
  void lose(const ResourceType& type, const std::string& problem);
  // The API server's discovery shows that it serves this kind in no version.
  void lack(const ResourceType& type);
  // The types that the last pass used. That another is not installed is nobody's trouble.
  void need(const std::set<ResourceType>& types);

  void await_first_attempts(const Patience& patience);
  std::optional<std::string> await_cluster_uid(const Patience& patience);
  std::shared_ptr<const Observation> snapshot() const;
  ClusterHealth health() const;
  void on_change(std::function<void()> callback);

 private:
  struct TypeState {
    std::shared_ptr<const ObjectTable> objects;  // null while unknown
    std::string cluster_uid;
    bool attempted = false;
    std::optional<Time> last_contact;
    std::string problem = "not listed yet";
    bool uninstalled = false;
    bool needed = true;
  };

  // Another cluster may come up at the same address; what was read from the old one then counts for nothing.
  bool current(const TypeState& state) const { return state.objects && state.cluster_uid == cluster_uid_; }
  void lose(const ResourceType& type, const std::string& problem, bool uninstalled);
  void announce_change();

  mutable std::mutex mutex_;
  std::condition_variable_any attempted_;
  mutable std::weak_ptr<const Observation> snapshot_;  // the last one, until anything changes
  std::map<ResourceType, TypeState> types_;
  std::optional<std::string> cluster_uid_;
  bool identity_attempted_ = false;
  std::string identity_problem_ = "not read yet";

  std::mutex callback_mutex_;
  std::function<void()> callback_;
};

}  // namespace stackvend::cluster
