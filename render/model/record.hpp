#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/json.hpp"
#include "render/model/identity.hpp"

namespace stackvend {

// The order of removal. Workloads are deleted in Grafana with their object, which takes the request's credentials.
enum class Wave { Workload, Content, Credential, Account, Stack };

// Whether deleting the object in the cluster deletes what it stands for outside.
enum class Deletion {
  Never,
  Always,
  WhenArmed,
  InItsStep,  // only from the step of Deleting that releases it
};

// What a WhenArmed child's manifest says. Armed permits Delete but forbids Argo CD to prune; Released allows both.
enum class Protection { Retain, Armed, Released };

enum class Standing {
  Withheld,   // wanted, and not on the output branch
  Published,  // on the output branch
  Withdrawn,  // taken off the output branch, and not yet seen gone
};

enum class Stage { None, Armed, DeletionReady, ClaimsCleared, Deleting, Deleted, Orphaning, Orphaned };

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
  std::string leaves;         // what stays outside the cluster if it is withdrawn under Retain
  bool generated = false;     // it has no manifest of its own
  // Its last manifest, as JSON, if it was withdrawn while absent after an arming. A late Argo CD can still apply an
  // armed one, and only publishing it again disarms that.
  std::string last_manifest;

  bool is_protected() const { return deletion == Deletion::WhenArmed || deletion == Deletion::InItsStep; }
  ObjectKey key(const std::string& in_namespace) const { return {type.group, type.kind, in_namespace, name}; }
  bool operator==(const ChildRecord&) const = default;
};

struct Decommission {
  Stage stage = Stage::None;
  std::string source_commit;  // at which the stage was entered
  std::string evidence;       // on which it was entered
  Protection protection = Protection::Retain;
  int epoch = 0;  // rises whenever `protection` changes
  // Armed in the same pass that saw a dependant's removal, so Review 2 cannot count.
  bool combined_reviews = false;
  // It returned during Deleting, and stays disarmed until Review 1 is undone and done again.
  bool needs_new_review = false;
  // A removal has withdrawn a child, so the request gets a new UID if it returns.
  bool withdrew = false;

  bool armed() const { return stage == Stage::Armed || stage == Stage::DeletionReady || stage == Stage::ClaimsCleared; }
  bool removing() const { return stage == Stage::Deleting || stage == Stage::Orphaning; }
  bool removed() const { return stage == Stage::Deleted || stage == Stage::Orphaned; }
  bool operator==(const Decommission&) const = default;
};

// Values that must outlive an observation, such as provider-assigned IDs. Each kind names its own keys.
using Memory = std::map<std::string, std::string>;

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
  std::set<std::string> claims;  // what it owns besides its children
  Memory memory;
  Decommission decommission;
  std::set<std::string> left_behind;
  std::vector<ChildRecord> watched;  // those with a last_manifest that were then seen gone
  bool damaged = false;              // this only stands in for a file that cannot be read, which `path` names

  const ChildRecord* child(const ResourceType& type, std::string_view name) const;
  std::optional<std::string> recall(const std::string& key) const;
  std::string directory() const { return "manifests/" + id.namespace_ + "/" + unit; }
  std::string path_of(const ChildRecord& child) const;
  std::string source_folder() const { return path.substr(0, path.find('/', path.find('/') + 1)); }
  // Whether removing the request now would delete something outside the cluster.
  bool removal_deletes() const;
  bool operator==(const Record&) const = default;
};

std::string_view to_string(Stage stage);

std::string encode_record(const Record& record);
// Empty if the text is not a whole record.
std::optional<Record> decode_record(std::string_view text);

}  // namespace stackvend
