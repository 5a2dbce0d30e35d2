#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "render/base/diagnostic.hpp"
#include "render/base/json.hpp"
#include "render/base/time.hpp"
#include "render/base/tree.hpp"
#include "render/model/identity.hpp"
#include "render/model/observation.hpp"
#include "render/model/pacing.hpp"
#include "render/model/settings.hpp"
#include "render/model/status.hpp"

namespace stackvend {

struct Ledger;

// Keeps what a pass decided, by Entry::id and by what it saw, so that the next decides only what has changed.
class Cache {
 public:
  Cache();
  ~Cache();

  // The caller has kept the last pass's statuses. Later passes may then leave out those that stay the same.
  void acknowledge(const std::set<Identity>& except = {});

  struct Contents;
  Contents& contents() { return *contents_; }

 private:
  std::unique_ptr<Contents> contents_;
};

// What a caller gives for the changes and statuses that it has set aside.
using Receipt = std::size_t;

struct PassInput {
  const Tree& source;
  std::string source_commit;
  // Our last commit on the output branch; an empty tree if there is none yet. Null means that there is no ledger
  // at all, as in `render` and plain `check`: no UID is given out and nothing arms.
  const Tree* output = nullptr;
  std::string output_commit;
  // By branch. Their ledgers count for ownership, and are not changed.
  std::map<std::string, const Tree*> other_shards;
  RenderSettings settings;
  const Observation& observed;
  Time now;
  // Why the source may not be trusted. The output is then held, apart from disarming.
  std::optional<Diagnostic> distrust;
  Cache* cache = nullptr;
  // Fills PassResult::children. Like the next two, it is called on several threads at once.
  std::function<std::string(const Json& manifest)> print_child;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  // Takes changes and statuses out of the result as soon as they are decided, so that a fleet's are never in memory
  // together. Only those count whose receipts are in the result: the pass may overrule the others.
  std::function<Receipt(const Changes&, const std::vector<RequestStatus>&, const Ledger& before)> set_aside;
  // Decides only these requests and those that name them or are named by them, blind to any conflict with the rest.
  // That is enough for a forecast, and never for publishing or with a cache.
  const std::vector<Identity>* only = nullptr;
  // Ends the pass early, with an exception.
  std::stop_token stop;
  // Decides the whole repository as one group: the same result, slowly. Tests hold the quick way against it.
  bool undivided = false;
  // Ignores a freeze and a rollout, to show where they lead. A cache must not see both ways.
  bool unpaced = false;
  // The changes cannot be pushed just now, so the statuses must not count on them.
  bool unpushed = false;
  // In a directory with this many documents, each is decided by itself. They then stay in memory.
  std::size_t fewest_divided = 32;
};

struct PassResult {
  std::optional<Stop> stop;             // when set, all else is empty
  Changes changes;                      // to `output`, under manifests/ and ledger/ only; empty when nothing changes
  std::vector<RequestStatus> requests;  // sorted by identity
  std::vector<Receipt> receipts;        // for the rest of these two, if set_aside is set
  // Set when `requests` is partial: the acknowledged requests that exist no more.
  std::optional<std::vector<Identity>> gone;
  std::vector<std::string> children;  // each that was rendered, in a stable order, if print_child is set
  Diagnostics unowned;                // those of `diagnostics` that belong to no request
  Diagnostics diagnostics;            // all of them, each request's too, sorted by place
  std::vector<std::string> holds;     // what holds the whole output or all removals, and why
  Pacing pacing;
  std::vector<Event> events;
  std::optional<Time> wake_at;          // the next time at which the clock alone changes the result
  std::set<ResourceType> types_in_use;  // what to observe: the types of all wanted, published and leaving children

  // Exit status 1: some input was refused or a removal is held.
  bool refused() const { return has_errors(diagnostics) || !holds.empty(); }
};

// Decides everything. The same input gives the same result. A removal advances one step for each published
// commit, so a caller that published changes runs another pass.
PassResult run_pass(const PassInput& input);

// What a commit can do that moves a request to another stage.
enum class Act {
  Review,    // sets or drops Delete, or changes an authorization
  Deadline,  // changes a sandbox's expiry
  DependantAdded,
  DependantRemoved,
};

// The requests whose documents differ between two commits of the source branch, valid or not.
struct SourceChanges {
  std::vector<Identity> added;
  std::vector<Identity> changed;
  std::vector<Identity> removed;
  bool policy = false;
  // The stacks that it concerns beyond those: of a dependant or a ladder, or by an entry of the policy that names one.
  std::set<Identity> stacks;
  std::set<std::pair<Act, Identity>> acts;  // an authorization names no kind
  std::set<std::string> folders;            // that differ
};
SourceChanges compare_sources(const Tree* before, const Tree& after, const RenderSettings& settings,
                              Cache* cache = nullptr);

}  // namespace stackvend
