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

// What becomes of an edit of a fixed field. The provider would have to replace the object, which it refuses to do.
enum class FixedEdits {
  Refused,
  Replace,  // the child is withdrawn, seen gone, and published anew
};

// How a new managed resource can find what already exists, given its external name.
enum class Adoption {
  ByName,  // the external name follows from the manifest
  ById,    // Grafana chose it, so it must have been recorded
  Never,   // its secret is shown only once
};

// In `fixed`, the annotation crossplane.io/external-name. Argo CD applies it only when it creates the object.
inline constexpr const char* kExternalName = "external name";

struct TypeTraits {
  Controller controller = Controller::Provider;
  bool outlives_stack = false;  // what it makes lies outside its stack, and survives that stack's deletion
  std::string belongs_to;       // the kind without which it cannot be observed, and so not deleted
  bool is_lookup = false;       // of a ".o." group: its controller only reads, whatever its policies say
  bool is_grant = false;        // it gives a role or a team something, and is revoked before those
  Adoption adoption = Adoption::ByName;
  // The form of its ID, which the provider also makes its external name unless `external_name` gives another.
  // {id}, {id+1} and so on stand for numbers, {uid} for a name that the manifest chooses, and any other {name} for
  // that field of forProvider.
  std::string id = "{id}";
  std::string external_name;
  // Fields of forProvider that cannot change in place, with slashes between steps. The provider resolves a reference
  // only once, so references count too.
  std::vector<std::string> fixed;
  FixedEdits fixed_edits = FixedEdits::Refused;
  bool unset_is_fixed = false;  // taking any field away counts as such an edit, as the provider would ignore it
  std::vector<std::string> replaced_if_unset;  // fields that Argo CD would keep in the live object
  // Lists that the provider cannot empty: an empty one is dropped, and counts as not managed.
  std::vector<std::string> never_emptied;

  std::optional<Fact> expiry;     // of a token
  bool renewed_by_clock = false;  // its kind makes a series of such tokens, whose names end in a number
  // By name, what the simulator puts under status.atProvider, in the notation of `id`. {expiry} and {goExpiry} stand
  // for a time in RFC 3339 and as Go prints one, and {ownExpiry} for the latter, by the token's own lifetime. After a
  // leading = the result is JSON, and after == the rest is.
  std::map<std::string, std::string> samples;

  bool makes_something() const { return controller == Controller::Provider && !is_lookup; }
  bool is_handed_over() const { return expiry && !renewed_by_clock; }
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
  Fact reported_as_expiry(const std::string& name, std::string sample);
  // One that holds a credential. Only what `verdict` makes of it is kept.
  Fact judged(const std::string& name, std::string sample, std::string (*verdict)(std::string_view));
  // A list, of whose elements these members are kept, for rows_of. Without any, its elements are scalars.
  Fact reported_list(const std::string& name, std::vector<std::string> columns, std::string sample);
  // Keeps it from the objects of other types, where that field holds what is none of our business.
  Fact only_here(Fact fact) const;
};

const std::vector<const OutsideType*>& outside_types();
// The defaults, for a type that only a later version knows.
const TypeTraits& traits_of(const ResourceType& type);
// For one of the ledger's LeftBehind, which have no group.
bool kind_outlives_stack(const std::string& kind);
// Its kind, as "Schedule", or as "Schedule.oncall" where another group has that kind too.
std::string distinct_kind(const ResourceType& type);
// What a manifest's file name starts with.
std::string file_prefix(const ResourceType& type);

struct KeptFact {
  std::string path;  // empty for those that the parser puts together
  std::string assumed;
  std::string (*verdict)(std::string_view) = nullptr;
  std::optional<std::vector<std::string>> columns;  // of a list
  const ResourceType* only_of = nullptr;
};
// By the value of each Fact.
const std::vector<KeptFact>& kept_facts();

// Each has a value for each column, which is empty where the element has none.
using Rows = std::vector<std::vector<std::string>>;
// Nothing if the object reports no such list.
std::optional<Rows> rows_of(const Lookup& seen, Fact list);

// Whether the provider reports an element in one of its type's `never_emptied` lists.
bool reports_elements(const Lookup& seen, const std::string& list);

// As the provider wrote it.
std::optional<std::string> written_expiry(const Lookup& token);
std::optional<Time> reported_expiry(const Lookup& token);
// What the names of one series of tokens share.
inline std::string series_of(const std::string& token) { return token.substr(0, token.rfind('-')); }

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
