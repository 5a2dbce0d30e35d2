#pragma once

#include <set>
#include <stdexcept>
#include <string>

#include "tests/model/repository.hpp"

namespace stackvend::test::model {

struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whether deleting an object of this kind deletes it in Grafana, armed or not.
bool is_workload(const std::string& kind, const std::string& name);
inline bool is_workload(const Json& object) { return is_workload(object["kind"], object["metadata"]["name"]); }

// Judges one tenant's part of a history from the repository's facts, the manifests and the cluster. It never reads
// the ledger or a stage, so it cannot share a mistake with them.
class Referee {
 public:
  explicit Referee(std::string slug) : slug_(std::move(slug)) {}

  // After each pass. `before` is the output that the pass started from.
  void watch_pass(const Repository& repository, const World& world, const MemoryTree& before);
  // As Argo CD starts to delete an object. In an `accident`, someone deleted its manifest by hand.
  void watch_prune(const Json& live, bool accident) const;
  // The tokens that were withdrawn for a successor.
  int retired_tokens() const { return retired_tokens_; }

 private:
  void follow_reviews(const Tenant& tenant, bool policy_broken, const World& world);
  void judge_withdrawal(const Json& manifest, const Tenant& tenant, const World& world);
  void judge_manifest(const Json& manifest);

  std::string slug_;
  int retired_tokens_ = 0;
  int reviews_ = 0;         // how many have happened in order, and still stand
  bool armed_yet_ = false;  // Review 1 has reached the output
  bool released_ = false;   // and so has Review 3
  bool combined_ = false;
  bool dependant_left_ = false;  // in this pass
  std::string uid_;
  Time latest_;
  std::vector<bool> was_present_ = std::vector<bool>(dependant_kinds().size());
  std::set<std::string> withdrawn_after_reviews_;
  // By request. An unreadable file bears no name, so it cannot call back a removal that is under way.
  std::set<std::string> seen_absent_;
  std::set<std::string> released_epochs_;
  std::set<std::string> armed_;  // the published manifests that permit Delete
};

// Nobody authorizes the deletion of a rung, so none is ever armed, and its children leave only with the ladder.
class LadderReferee {
 public:
  void watch_pass(const Repository& repository, const World& world, const MemoryTree& before);

 private:
  bool seen_absent_ = false;
};

}  // namespace stackvend::test::model
