#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/model/observation.hpp"

namespace stackvend {

// Who reconciles a type, which says what its conditions mean.
enum class Controller {
  Provider,         // Ready and Synced
  ExternalSecrets,  // Ready alone, and False is a failure
  None,             // no reliable condition, so it is ready once it exists
};

struct TypeTraits {
  Controller controller = Controller::Provider;
  bool outlives_stack = false;  // what it makes lies outside its stack, and survives that stack's deletion
  std::optional<Fact> expiry;   // of a token
  // By name, what the simulator puts under status.atProvider. In a sample, {id}, {id+1} and {id+2} stand for numbers,
  // {uid} for the external name, {expiry} for a time, and any other {name} for that field of forProvider. After a
  // leading = the rest is JSON.
  std::map<std::string, std::string> samples;
};

// A row of the table in types.hpp. Defining one enters it there.
class OutsideType : public ResourceType {
 public:
  // A managed resource of the Grafana provider.
  OutsideType(const std::string& area, std::string kind, std::string plural, TypeTraits given = {});
  OutsideType(ResourceType type, Controller controller);
  OutsideType(const OutsideType&) = delete;
  OutsideType& operator=(const OutsideType&) = delete;

  TypeTraits traits;

 protected:
  // Each has the parser keep one field. `assumed` is its value under `render --assume-ready`, if it has one.
  // The steps of a path are parted by spaces, as annotations have dots and slashes in their names.
  static Fact kept(const std::string& path, const std::string& assumed = "");
  // A member of status.atProvider.
  Fact reported(const std::string& name, std::string sample, const std::string& assumed = "");
  Fact reported_as_expiry(const std::string& name);
};

const std::vector<const OutsideType*>& outside_types();
// The defaults, for a type that only a later version knows.
const TypeTraits& traits_of(const ResourceType& type);
// For one of the ledger's LeftBehind, which have no group.
bool kind_outlives_stack(const std::string& kind);
// What a manifest's file name starts with: "schedule", or "schedule.oncall" where another group has that kind too.
std::string file_prefix(const ResourceType& type);

struct KeptFact {
  std::string path;  // empty for those that the parser puts together
  std::string assumed;
};
// By the value of each Fact.
const std::vector<KeptFact>& kept_facts();

// As the provider wrote it.
std::optional<std::string> written_expiry(const Lookup& token);
std::optional<Time> reported_expiry(const Lookup& token);
// A PushSecret whose present spec has reached the secret store.
bool is_pushed(const ObservedObject& push);

// Every object exists and is ready, with placeholder IDs.
class AssumedObservation : public Observation {
 public:
  AssumedObservation();
  Lookup look(const ObjectKey& /*key*/) const override { return Lookup::of(placeholder_); }
  bool assumed() const override { return true; }

 private:
  ObservedObject placeholder_;
};

}  // namespace stackvend
