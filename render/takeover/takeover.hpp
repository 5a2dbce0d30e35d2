#pragma once

#include <map>
#include <set>

#include "render/engine/pass.hpp"

// Our children, held against a cluster that Crossplane compositions manage.
namespace stackvend {

struct Composite {
  std::string api_version;
  Identity id;
  std::string uid;
};

// All that a takeover needs of one live object. It has no status, which can hold tokens.
struct LiveObject {
  std::string api_version;
  std::string uid;
  std::string external_name;
  std::string request;  // the annotation stackvend/request
  std::optional<Composite> owner;
  Json spec;
  std::set<std::string> composed_only;  // JSON pointers into `spec`, of fields that only a composition has set
};

class LiveCluster {
 public:
  // Ignores what is no Kubernetes object.
  void add(const Json& object);

  CompleteObservation view;
  std::map<ObjectKey, LiveObject> objects;
};

struct ComparedChild {
  enum class Verdict { Same, Changes, New, Unclaimed };

  ObjectKey key;
  Identity request;
  Verdict verdict = Verdict::Same;
  std::vector<std::string> fields;
  std::string note;
  bool has_manifest = false;
  const LiveObject* live = nullptr;
};

inline constexpr std::array kChildVerdicts{"Same", "Changes", "New", "Unclaimed"};

struct Takeover {
  std::vector<ComparedChild> children;   // they point into the cluster
  std::map<Identity, Identity> parents;  // by each request that was expanded from another
  Diagnostics diagnostics;
};

Takeover compare_with(const LiveCluster& cluster, const Tree& source, const RenderSettings& settings, Time now);

// For sh and kubectl. Empty if no composite of this API group owns anything.
std::string adoption_script(const Takeover& takeover, const std::string& api_group);

}  // namespace stackvend
