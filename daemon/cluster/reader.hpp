#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/cluster/connection.hpp"
#include "render/base/time.hpp"
#include "render/model/identity.hpp"
#include "render/model/observation.hpp"

namespace stackvend {

// A kubeconfig, service account or --observed file that cannot be used. The text never quotes a credential.
class ClusterSettingsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct TypeHealth {
  ResourceType type;
  bool current = false;  // false: every object of this type is Unknown
  std::size_t objects = 0;
  std::optional<Time> last_contact;  // the last list, event or bookmark
  std::string problem;               // in our own words, when it is not current
};

struct ClusterHealth {
  std::string source;  // "kubeconfig", "in-cluster", "file" or "simulated"
  std::vector<TypeHealth> types;
  std::optional<Time> last_contact;  // the oldest among the types
  std::string problem;               // empty when the cluster is identified and every type is current

  bool healthy() const { return problem.empty(); }
};

// How long to wait for the cluster.
struct Patience {
  std::chrono::milliseconds time{};
  std::stop_token stop;
};

// A read-only view of a cluster that keeps itself current. Every method may be called from any thread, and none
// throws when the cluster fails: what cannot be read is Unknown.
class ClusterSource {
 public:
  virtual ~ClusterSource() = default;

  // Adds these types to the followed ones, then waits until each new one has been listed or has failed, but no
  // longer than `patience`. True if any type was new, so that an earlier snapshot may have lacked it.
  virtual bool follow(const std::set<ResourceType>& types, const Patience& patience) = 0;

  // Never null and never changes; the same pointer while the view is the same. Its cost does not grow with the number
  // of objects.
  virtual std::shared_ptr<const Observation> snapshot() const = 0;

  // Called on another thread whenever the next snapshot would differ. It must return quickly and must not call
  // this object. Once this returns, the callback that it replaced is not running; pass {} to remove one.
  virtual void on_change(std::function<void()> callback) = 0;

  // The UID of kube-system; waits up to `patience` for the first attempt to read it. Empty until that succeeds,
  // and always for a file. Ask after taking a snapshot: no object is seen before its cluster is identified.
  virtual std::optional<std::string> cluster_uid(const Patience& patience) = 0;

  virtual ClusterHealth health() const = 0;
};

// It does not wait for the network.
std::unique_ptr<ClusterSource> open_cluster(cluster::Connection connection);
// A List, in YAML or JSON, that counts as a complete view. Throws ClusterSettingsError.
std::unique_ptr<ClusterSource> open_observed_file(const std::filesystem::path& file);

}  // namespace stackvend
