#pragma once

#include <absl/container/flat_hash_map.h>

#include <list>
#include <unordered_map>
#include "render/engine/incremental/inventory.hpp"
#include "render/input/policy/policy.hpp"

namespace stackvend {

// Items that share no link with any others, and what lasts of their last decision.
struct Group {
  std::vector<Item*> items;
  std::unique_ptr<GroupResult> fresh;  // during the pass that decides it

  Links links;
  Links looked_at;
  bool depends_on_commits = false;
  bool at_rest = false;   // deciding again would change no file
  bool reported = false;  // its statuses have been acknowledged
  Time decided_at;
  std::optional<Time> wake_at;
  std::vector<Identity> requests;
  const std::set<ResourceType>* types = nullptr;
  Diagnostics diagnostics;
  Diagnostics unowned;
  std::vector<std::string> holds;
  std::vector<TokenInLine> tokens;
  PacingNotes pacing;
  PolicyNames::Matches matches;
  std::set<std::string> foreign_namespaces;
};

// Divides the repository into groups, and decides again only those whose inputs have changed.
class Groups {
 public:
  // After a stop or an exception it must not be used again.
  std::optional<Stop> update(const PassInput& input, const Policy& policy, bool policy_changed);
  // Takes what the update decided, and adds what still holds of the rest.
  PassResult collect(const PassInput& input, const Policy& policy);
  std::set<std::string> foreign_namespaces() const;
  void acknowledge(const std::set<Identity>& except);

 private:
  struct Bundle {
    std::vector<Item*> items;
    Links links;
  };

  void retire_outdated(const PassInput& input, bool all);
  // Its items go to `loose_`.
  void dissolve(Group& group);
  // Dissolves the groups that get one.
  Turns hand_out_turns(const Policy& policy, Time now);
  std::vector<RolloutPlace> rollout_places() const;
  void decide_loose(const PassInput& input, const Policy& policy, const Turns& turns);
  static void drop_unconcerned(std::vector<Bundle>& bundles, const std::vector<Identity>& requests);
  std::vector<Bundle> bundle(std::vector<Bundle> bundles, bool all_in_one);
  void add_group(Bundle bundle, GroupResult result, Time now, bool had_turn);

  Inventory inventory_;
  std::optional<PolicyNames> names_;
  std::list<Group> groups_;  // a dissolved one has no items, and is swept away at the end of the update
  absl::flat_hash_map<Link, Group*> owners_;
  std::vector<Item*> loose_;
  std::set<std::set<ResourceType>> type_sets_;
  std::set<Identity> once_reported_;  // of groups that were dissolved since the last acknowledgement
  bool acknowledged_ = false;
  std::string commits_;
  std::shared_ptr<const Observation> observed_;
};

// What tells whether a folder is as it was when last read.
struct Outline {
  std::string id;
  std::vector<std::pair<std::string, std::string>> outside;  // as in Folder
  std::vector<Identity> requests;
};
using Outlines = std::unordered_map<std::string, Outline>;  // by name

struct Cache::Contents {
  Outlines outlines;                                           // these two for compare_sources
  std::map<std::string, std::shared_ptr<ParsedFiles>> parsed;  // by path, of the heavy folders that it read last

  std::string settings_key;  // what `groups` were formed under
  std::unique_ptr<Groups> groups;
  std::string policy_key;
  std::optional<Policy> policy;
};

}  // namespace stackvend
