#pragma once

#include <atomic>
#include <memory>
#include <stop_token>

#include "daemon/git/output_branch.hpp"
#include "daemon/git/verifier.hpp"
#include "daemon/history/drift_tracker.hpp"
#include "daemon/history/historian.hpp"
#include "daemon/history/recorder.hpp"
#include "daemon/support/settings.hpp"
#include "daemon/sync/flood_guard.hpp"
#include "daemon/sync/recovery.hpp"
#include "gitsync/transfer.hpp"

namespace stackvend {

class ClusterSource;

struct SyncInputs {
  ClusterSource* cluster = nullptr;
  std::chrono::milliseconds cluster_patience = std::chrono::seconds(5);
  std::optional<Time> fixed_now;
  bool observed_from_file = false;
  bool completes_history = false;  // a cycle ends only when the history has caught up, and fails if that does
  std::stop_token stop;
};

struct CycleResult {
  git::Id source_commit;
  git::Id output_commit;  // empty while nothing is published
  int commits = 0;        // how many this cycle pushed
  Diagnostics diagnostics;
  std::vector<std::string> holds;
  bool refused = false;
  bool unverified = false;
  std::optional<Time> wake_at;
};

enum class Fetch {
  Always,
  BeforePublishing,  // a change of status alone then costs the Git host nothing
};

// Owns the state directory, and takes the output branch to where the source, the cluster and the clock want it.
class Syncer {
 public:
  Syncer(SyncSettings settings, SyncInputs inputs);

  // Passes and pushes until a pass changes nothing. A failure is recorded in the store and thrown; UsageError means
  // that trying again will not help.
  CycleResult cycle(Fetch fetch);
  // Between cycles that fail: brings the status up to date with the cluster, by the commits that were last fetched. It
  // asks no Git host, and leaves any failure of its own for the next cycle to find.
  void observe();

  store::Store& store() { return store_; }
  // When false, make a new Syncer: it starts again from Git.
  bool state_intact() const { return state_.intact() && store_.untouched() && !recovery_.needs_reopening(); }
  // For any thread.
  bool has_status() const { return has_status_; }
  // False after a stop.
  bool await_history(const std::stop_token& stop);

 private:
  struct Heads {
    git::Id source;
    std::optional<git::Id> output;
    git::Heads shards;  // the other branches in the output branch's folder
    bool operator==(const Heads&) const = default;
  };
  struct View {
    std::shared_ptr<const Observation> observed;
    std::optional<std::string> cluster;
    bool operator==(const View&) const = default;
  };
  struct Attempt {
    OutputBranch branch;
    View view;
    Time now;
    std::optional<Diagnostic> distrust;
    PassResult result;
    std::unique_ptr<PassProducts> products;
  };
  // The inputs of the last pass that changed nothing.
  struct Rest {
    Heads heads;
    View view;
    Time decided_at;
    CycleResult result;
  };

  CycleResult converge(Fetch fetch);
  Heads fetch_heads();
  View look() const;
  bool at_rest() const;
  void forget_heads();
  std::optional<Heads> last_known_heads() const;
  Attempt decide(const Heads& heads, bool unpushed = false);
  void follow_sample(const Tree& source) const;
  bool follow(std::set<ResourceType> types) const;
  void refuse_pretence(const Tree& output) const;
  Time clock() const;
  git::Id commit_for(const Attempt& attempt, const git::Id& tree);
  bool publish(const OutputBranch& branch, const git::Id& commit);
  void record(const Attempt& attempt, const git::Id& output);
  void record_status(const Attempt& attempt, const git::Id& source, const git::Id& output);
  CycleResult come_to_rest(Attempt attempt);
  void follow_history(const CycleResult& result);
  void note_branch_drift(const OutputBranch& branch);
  void record_health(const std::optional<std::string>& failure);

  const git::Remote& output_remote() const { return settings_.output ? *settings_.output : settings_.source; }
  git::Limits limits() const { return {settings_.git_deadline, inputs_.stop}; }
  std::string accepted_ref() const;

  SyncSettings settings_;
  SyncInputs inputs_;
  StateDirectory state_;
  Recovery recovery_{state_};
  store::Store store_;
  git::Repository clone_;
  Cache cache_;
  Recorder recorder_;
  DriftTracker drift_;
  Historian historian_;
  Verifier verifier_{settings_.signers, state_.path() / "signers" / "pass", inputs_.stop};
  FloodGuard flood_guard_;
  std::atomic<bool> has_status_;
  bool follows_sample_ = false;
  std::optional<Heads> heads_;
  std::optional<Heads> heads_before_failure_;
  std::optional<Rest> rest_;
  std::optional<Time> last_success_;
};

}  // namespace stackvend
