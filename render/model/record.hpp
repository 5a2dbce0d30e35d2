#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/json.hpp"
#include "render/base/text.hpp"
#include "render/model/child.hpp"
#include "render/model/grant.hpp"
#include "render/model/identity.hpp"
#include "render/model/memory.hpp"

namespace stackvend {

// What a WhenArmed child's manifest says. Armed permits Delete but forbids Argo CD to prune; Released allows both.
enum class Protection { Retain, Armed, Released };

enum class Standing {
  Withheld,   // wanted, and not on the output branch
  Published,  // on the output branch
  Withdrawn,  // taken off the output branch, and not yet seen gone
};

enum class Stage { None, Armed, DeletionReady, ClaimsCleared, Deleting, Deleted, Orphaning, Orphaned };

// These words are part of the ledger's format.
inline constexpr std::array kStages = {"None",     "Armed",   "DeletionReady", "ClaimsCleared",
                                       "Deleting", "Deleted", "Orphaning",     "Orphaned"};
inline std::string_view to_string(Stage stage) { return word_of(stage, kStages); }

inline const std::string kStoreDocument = "secret-store document";

// Something in Grafana Cloud or the secret store that stays when its child is withdrawn under Retain.
struct LeftBehind {
  static constexpr const char* kUntil = ", valid until ";

  std::string kind;  // a child's, or kStoreDocument; empty for nothing
  std::string name;
  bool expires = false;
  std::optional<Time> until;  // of a retired token, which is listed no longer than that

  bool empty() const { return kind.empty(); }
  bool expired(Time now) const { return until && now >= *until; }
  std::string what() const { return name.empty() ? kind : kind + " " + name; }
  std::string text() const { return expires ? what() + kUntil + (until ? format_time(*until) : "it expires") : what(); }
  bool operator==(const LeftBehind&) const = default;
  bool operator<(const LeftBehind& other) const { return text() < other.text(); }
};

// Something that may have one owner only, in words: `team "x" on stack y`.
struct Claim {
  std::string what;
  bool shared = false;  // it excludes a sole owner, and not others who share it

  auto operator<=>(const Claim&) const = default;
};
inline Claim secret_claim(const std::string& in_namespace, const std::string& name) {
  return {"Secret " + in_namespace + "/" + name};
}
// What it is disputed as. A token's Secret stands for those of its successors, which have no claim yet.
std::string subject_of(const Claim& claim);
inline Claim store_claim(const std::string& path) { return {kStoreDocument + " " + path}; }
inline Claim slug_claim(const std::string& slug) { return {"slug " + slug}; }
inline Claim child_claim(const ObjectKey& key) {
  return {key.kind + " " + key.namespace_ + "/" + key.name + " (" + key.group + ")"};
}

// The gate of a child that is on its way out to be made anew. It is part of the ledger's format.
inline constexpr const char* kReplacedGate = "replaced";

struct ChildRecord {
  std::string logical_name;
  ResourceType type;
  std::string name;
  std::string gate;
  Wave wave = Wave::Content;
  Deletion deletion = Deletion::Never;
  Standing standing = Standing::Withheld;
  Protection protection = Protection::Retain;
  int epoch = 0;              // in its manifest; 0 if it has none
  std::string external_name;  // as last observed
  LeftBehind leaves;
  bool generated = false;  // it has no manifest of its own
  // Its last manifest, as JSON, if it was withdrawn while absent after an arming. A late Argo CD can still apply an
  // armed one, and only publishing it again disarms that.
  std::string last_manifest;
  bool revoking = false;     // its manifest permits Delete, so that withdrawing it takes a token or access away
  int revocation_epoch = 0;  // rises whenever `revoking` changes

  std::string adopts;  // the external name that its manifest has had since a cluster was lost

  std::pair<int, int> epochs() const { return {epoch, revocation_epoch}; }
  bool is_protected() const { return deletion == Deletion::WhenArmed || deletion == Deletion::InItsStep; }
  ObjectKey key(const std::string& in_namespace) const { return {type.group, type.kind, in_namespace, name}; }
  bool is(const ResourceType& of_type, std::string_view called) const {
    return name == called && type.kind == of_type.kind && type.group == of_type.group;
  }
  bool operator==(const ChildRecord&) const = default;
};

inline std::string name_of(const ChildRecord& child) { return child.type.kind + " " + child.name; }

struct Decommission {
  Stage stage = Stage::None;
  std::string source_commit;  // at which the stage was entered
  std::string evidence;       // on which it was entered
  Protection protection = Protection::Retain;
  int epoch = 0;  // rises whenever `protection` changes
  // Armed in the same pass that saw a dependant's removal, so Review 2 cannot count.
  bool combined_reviews = false;
  // It returned during Deleting, or its cluster was lost. It stays disarmed until Review 1 is undone and done again.
  bool needs_new_review = false;
  // A removal has withdrawn a child, so the request gets a new UID if it returns.
  bool withdrew = false;

  bool armed() const { return stage == Stage::Armed || stage == Stage::DeletionReady || stage == Stage::ClaimsCleared; }
  bool removing() const { return stage == Stage::Deleting || stage == Stage::Orphaning; }
  bool removed() const { return stage == Stage::Deleted || stage == Stage::Orphaned; }
  bool operator==(const Decommission&) const = default;
};

// Empty unless the policy has a rollout.
struct RolloutState {
  std::string basis;   // a digest of what its spec, the policy and stackvend make of it, whatever the cluster shows
  std::string undo;    // a digest of its manifests before its last turn
  bool taken = false;  // it has had its turn in a rollout that is not over
  std::optional<Time> sound_since;

  bool operator==(const RolloutState&) const = default;
};

// The directory of enabled/ that holds this file, however deep.
inline std::string source_folder_of(const std::string& file) {
  return file.substr(0, file.find('/', file.find('/') + 1));
}

// All that safety depends on for one request.
struct Record {
  Identity id;
  std::string uid;
  std::string path;
  std::string unit;
  std::string stack;               // the stack that it depends on, if any
  std::optional<Identity> parent;  // the request that it was expanded from
  Json spec;                       // last accepted, with defaults
  std::vector<ChildRecord> children;
  std::set<Claim> claims;  // what it owns besides its children
  Memory memory;
  Decommission decommission;
  RolloutState rollout;
  std::set<LeftBehind> left_behind;
  std::vector<Grant> dropped_grants;  // those that left the spec, and not yet Grafana
  std::vector<ChildRecord> watched;   // those with a last_manifest that were then seen gone
  std::vector<Identity> references;   // its stack among them; not stored, as they follow from its spec
  bool damaged = false;               // this only stands in for a file that cannot be read, which `path` names

  const ChildRecord* child(const ResourceType& type, std::string_view name) const {
    const auto found = std::ranges::find_if(children, [&](const ChildRecord& each) { return each.is(type, name); });
    return found == children.end() ? nullptr : &*found;
  }
  std::optional<std::string> recall(const std::string& key) const { return memory.find(key); }
  bool revokes() const { return std::ranges::any_of(children, &ChildRecord::revoking); }
  std::string directory() const { return "manifests/" + id.namespace_ + "/" + unit; }
  std::string source_folder() const { return source_folder_of(path); }
  Identity stack_id() const { return {std::string(kStackKind), id.namespace_, stack}; }
  // Whether removing the request now would delete something outside the cluster.
  bool removal_deletes() const {
    return decommission.stage == Stage::ClaimsCleared || std::ranges::any_of(children, [](const ChildRecord& child) {
             return child.deletion == Deletion::Always && child.standing == Standing::Published;
           });
  }
  bool operator==(const Record&) const = default;
};

}  // namespace stackvend
