#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/base/time.hpp"
#include "render/model/identity.hpp"

namespace stackvend {

// The only values that are kept from an observed object. Status can hold tokens and provider error text, so
// whatever is no Fact is dropped as it is parsed. Numbers and booleans are kept as text, and a whole
// number has no fraction or exponent.
// Each row of the type table adds its own values after these.
enum class Fact : std::uint16_t {
  Id,                  // status.atProvider.id
  ExternalName,        // annotation crossplane.io/external-name
  CreateSucceeded,     // annotation crossplane.io/external-create-succeeded
  LifecycleEpoch,      // annotation stackvend/lifecycle-epoch
  RevocationEpoch,     // annotation stackvend/revocation-epoch
  Request,             // annotation stackvend/request
  RefreshTime,         // status.refreshTime
  ManagementPolicies,  // spec.managementPolicies, joined with commas
  RealmKeys,           // the keys of spec.forProvider.realm[0], null ones too, sorted and joined with commas
  SyncedPushSecrets,   // "true" when status.syncedPushSecrets is a map that is not empty
};

enum class Truth : std::uint8_t { Missing, Unknown, False, True };

// A condition without its message, which is the provider's text and may hold anything.
struct Condition {
  Truth status = Truth::Missing;
  std::int64_t observed_generation = 0;
  std::string reason;  // letters and digits only, at most 64

  bool operator==(const Condition&) const = default;
};

struct ObservedObject {
  std::string uid;
  std::int64_t generation = 0;
  std::optional<Time> created;
  bool terminating = false;  // has a deletionTimestamp
  bool labelled = false;     // app.kubernetes.io/managed-by: stackvend
  std::vector<std::string> finalizers;
  Condition ready;
  Condition synced;
  Condition async;                                  // the worse of AsyncOperation and LastAsyncOperation
  std::vector<std::pair<Fact, std::string>> facts;  // empty strings are left out
  std::vector<std::uint32_t> fingerprint;           // of `spec`; see fingerprint.hpp

  std::optional<std::string> fact(Fact wanted) const;
  bool operator==(const ObservedObject&) const = default;
};

// Absent needs a complete, current list of the kind. Unknown opens no gate and proves no removal.
enum class Presence { Unknown, Absent, Present };

struct Lookup {
  Presence presence = Presence::Unknown;
  std::shared_ptr<const ObservedObject> object;  // set when Present; it may not outlive the Observation
  bool uninstalled = false;                      // Unknown, because the API server says that it has no such kind

  static Lookup of(const ObservedObject& held) { return {Presence::Present, {std::shared_ptr<void>(), &held}}; }

  bool present() const { return presence == Presence::Present; }
  bool absent() const { return presence == Presence::Absent; }
  bool ready() const { return present() && object->ready.status == Truth::True; }
  bool synced() const { return present() && object->synced.status == Truth::True; }
  std::optional<std::string> fact(Fact wanted) const { return present() ? object->fact(wanted) : std::nullopt; }
};

inline std::string missing_crd(const ResourceType& type) {
  return "the CRD " + type.plural + "." + type.group + " is not installed";
}

// One view of the cluster, which does not change during a pass. This base class knows nothing.
class Observation {
 public:
  using Visitor = std::function<void(const ObjectKey&)>;

  virtual ~Observation() = default;
  virtual Lookup look(const ObjectKey& /*key*/) const { return {}; }
  // Every object that is Present and has our label.
  virtual void for_each_labelled(const Visitor& /*visit*/) const {}
  // True for the made-up view of `render --assume-ready`, whose objects match whatever is rendered.
  virtual bool assumed() const { return false; }
  // A copy to compare a later view with; null if there can be none.
  virtual std::shared_ptr<const Observation> keep() const;
  // The objects that look different than in a kept view; nothing if any might. A key with only a kind stands for all
  // objects of that kind.
  virtual std::optional<std::vector<ObjectKey>> changes_since(const Observation& kept) const;
};

// A complete view: whatever it does not hold is absent.
class CompleteObservation : public Observation {
 public:
  Lookup look(const ObjectKey& key) const override;
  void for_each_labelled(const Visitor& visit) const override;

  std::shared_ptr<const Observation> keep() const override { return std::make_shared<CompleteObservation>(*this); }
  std::optional<std::vector<ObjectKey>> changes_since(const Observation& kept) const override;

  std::map<ObjectKey, ObservedObject> objects;
};

}  // namespace stackvend
