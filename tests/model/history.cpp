#include "tests/model/history.hpp"

#include <algorithm>
#include <format>

namespace stackvend::test::model {

using namespace std::chrono_literals;

History::History(std::uint32_t seed) : random_(seed), unsynced_{world_.output} {
  // Comparing doubles the time of a history.
  if (seed % 8 != 0 && std::getenv("STACKVEND_THOROUGH") == nullptr) world_.compares_with_undivided = false;
  repository_.sandbox = chance(25);
  for (auto& variant : repository_.dependants)
    if (chance(18)) variant = 0;
  world_.cluster.on_prune = [this](const Json& live) { referee_.watch_prune(live, accident_); };
}

void History::run() {
  if (chance(90)) catch_up();
  // Some histories are mostly chaos. Others follow the runbook far enough for a fault to land in a late stage.
  const int orderly = static_cast<int>(pick(90));
  for (std::size_t moves = 8 + pick(16); moves > 0; --moves) {
    earlier_.push_back(repository_);
    if (chance(orderly))
      follow_runbook();
    else
      chance(55) ? edit() : disturb();
    if (chance(85)) pass();
    if (chance(25)) sync(pick(unsynced_.size()));
  }
  mend();
  world_.cluster.stuck.clear();
  catch_up();
  check_rest();
}

const RequestStatus* History::stack() const {
  const auto found = std::ranges::find(
      world_.last.requests, Identity{"GrafanaCloudStackRequest", "grafana-vending", kSlug}, &RequestStatus::id);
  return found == world_.last.requests.end() ? nullptr : &*found;
}

void History::follow_runbook() {
  const std::string stage = stack() ? std::string(to_string(stack()->decommission.stage)) : "";
  log_.push_back("runbook at " + stage);
  if (chance(50)) mend();
  if (stage == "None") {
    repository_.wants_deletion = true;
    repository_.authorized_uid = stack()->uid;
    world_.now = std::max(world_.now, repository_.deadline());
  } else if (stage == "DeletionReady") {
    std::ranges::fill(repository_.dependants, std::nullopt);
  } else if (stage == "ClaimsCleared") {
    repository_.has_stack = false;
  }
  if (stage == "None" || stage == "ClaimsCleared") return;
  pass();
  sync(unsynced_.size() - 1);
  pass();
}

void History::edit() {
  Repository& it = repository_;
  const auto slip = [&] { return static_cast<Slip>(pick(kSlips)); };
  const std::size_t choice = pick(20);
  log_.push_back(std::format("edit {}", choice));
  if (choice <= 2) it.has_stack = !it.has_stack;
  if (choice == 3) it.wants_deletion = !it.wants_deletion;
  if (choice == 4) it.authorized_uid = it.authorized_uid.empty() && stack() ? stack()->uid : "";
  if (choice == 5) it.slip = slip();
  if (choice == 6 || choice >= 17) {
    it.dependant_slip = slip();
    it.slipped = pick(it.dependants.size());
  }
  if (choice == 16) chance(50) ? void(it.moved = !it.moved) : void(it.slip = slip());
  if (choice == 7) chance(50) ? ++it.extensions : ++it.title;
  if (choice == 8) chance(50) ? it.telemetry = !it.telemetry : it.other_prefix = !it.other_prefix;
  if (choice == 9) chance(50) ? it.policy_broken = !it.policy_broken : it.stray_broken_file = !it.stray_broken_file;
  if (choice == 10) it = earlier_[earlier_.size() - 1 - pick(std::min<std::size_t>(earlier_.size(), 3))];  // a revert
  if (choice == 11) it = earlier_[pick(earlier_.size())];  // a force-push
  if (choice == 12 || choice == 13) {
    const std::size_t which = pick(it.dependants.size());
    it.dependants[which] = chance(35) ? std::nullopt : std::optional(pick(dependant_kinds()[which].variants.size()));
  }
  if (choice == 14 || choice == 15) {  // reviews in a hurry
    it.wants_deletion = true;
    it.authorized_uid = stack() ? stack()->uid : "";
    std::ranges::fill(it.dependants, std::nullopt);
    if (choice == 15) it.has_stack = false;
  }
}

void History::disturb() {
  const std::size_t choice = pick(9);
  log_.push_back(std::format("fault {}", choice));
  if (choice <= 1) world_.cluster_reachable = !world_.cluster_reachable;
  if (choice == 2) world_.now += std::chrono::hours(pick(72)) - 24h;
  if (choice == 3) {  // a lost state directory: the branch alone must give the same tree
    while (pass()) {
    }
    world_.cache = std::make_unique<Cache>();
    if (pass()) throw Violation("a pass without its state made a commit");
  }
  if (choice == 4) {  // someone deletes the Stack's manifest by hand, and Argo CD syncs before it is repaired
    accident_ = true;
    world_.cluster.sync(
        unsynced_.front().with({{std::format("manifests/grafana-vending/{0}/stack-{0}.yaml", kSlug), std::nullopt}}),
        world_.now);
    accident_ = false;
  }
  if (choice == 8) {  // one pass on a machine whose clock is weeks off
    const std::chrono::hours error = (chance(50) ? 24h : -24h) * (1 + pick(60));
    world_.now += error;
    pass();
    world_.now -= error;
    return;
  }
  if (choice < 5 || world_.cluster.size() == 0) return;
  const ObjectKey& key =
      std::next(world_.cluster.view().objects.begin(), static_cast<std::ptrdiff_t>(pick(world_.cluster.size())))->first;
  const std::string object = key.kind + "/" + key.name;
  if (choice == 5) world_.cluster.stuck.insert(object);
  if (choice > 5) {  // a controller restarts, and the object has no status for a while
    world_.cluster.edit(object, [](Json& live) { live.erase("status"); });
    world_.cluster.release(object);
  }
}

void History::mend() {
  repository_.slip = repository_.dependant_slip = Slip::None;
  repository_.policy_broken = repository_.stray_broken_file = false;
  world_.cluster_reachable = true;
}

// Nothing can tell them from what an author means, and nothing is lost by them.
void History::drop_slips_that_are_no_slips() {
  const auto drop_unless_at_stake = [&](Slip& slip, const std::string& kind) {
    const auto at_stake = [&](const RequestStatus& request) {
      const std::string stage = std::string(to_string(request.decommission.stage));
      if (request.id.kind != kind || stage.starts_with("Orphan") || stage == "Deleting" || stage == "Deleted")
        return false;
      return std::ranges::any_of(request.children, [&](const ChildStatus& child) {
        return (child.state == ChildState::Published || child.state == ChildState::Held) &&
               (slip < Slip::WrongName || stage == "ClaimsCleared" || is_workload(child.key.kind));
      });
    };
    if (slip > Slip::Unparsable && std::ranges::none_of(world_.last.requests, at_stake)) slip = Slip::None;
    if (slip != Slip::None) slips_.insert(slip);
  };
  if (repository_.has_stack) drop_unless_at_stake(repository_.slip, "GrafanaCloudStackRequest");
  if (repository_.dependants[repository_.slipped])
    drop_unless_at_stake(repository_.dependant_slip, dependant_kinds()[repository_.slipped].kind);
}

bool History::pass() {
  drop_slips_that_are_no_slips();
  if (++passes_ > 400) throw Violation("the history does not come to rest");
  const MemoryTree before = world_.output;
  world_.files = repository_.files();
  const bool committed = world_.pass();
  if (world_.last.stop) throw Violation(world_.last.stop->message);
  if (committed) unsynced_.push_back(world_.output);
  if (stack()) stages_.insert(std::string(to_string(stack()->decommission.stage)));
  log_.push_back(stack()
                     ? std::format("pass: {} {}", std::string(to_string(stack()->decommission.stage)), stack()->reason)
                     : "pass");
  referee_.watch_pass(repository_, world_, before);
  return committed;
}

// Argo CD moves on to a later commit, not always the newest, and never applies those in between.
void History::sync(std::size_t skipped) {
  log_.push_back(std::format("sync {} of {}", skipped, unsynced_.size() - 1));
  unsynced_.erase(unsynced_.begin(), unsynced_.begin() + static_cast<std::ptrdiff_t>(skipped));
  world_.cluster.sync(unsynced_.front(), world_.now);
  world_.now += 10s;
  // After the clock has stepped back, the simulated controllers would take an object for one that is not yet due.
  world_.cluster.run_controllers(world_.now + std::chrono::years(1));
}

void History::catch_up() {
  pass();
  // An object that was being deleted takes one sync to go and another to come back.
  for (int quiet = 0; quiet < 2; quiet = pass() ? 0 : quiet + 1) sync(unsynced_.size() - 1);
}

void History::check_rest() const {
  const bool has_dependants =
      std::ranges::any_of(repository_.dependants, [](const auto& variant) { return variant.has_value(); });
  const RequestStatus* status = stack();
  if (!status) return;
  // What is left needs a person: a forbidden edit, or dependants of a stack that is gone.
  const auto held_by_refused_namesake = [&](const RequestStatus& request) {
    return request.reason == "RemovalHeld" &&
           std::ranges::any_of(world_.last.requests, [&](const RequestStatus& other) {
             return other.id.name == request.id.name && other.phase == Phase::Refused;
           });
  };
  const bool at_rest = repository_.has_stack ? status->phase == Phase::Ready || status->reason == "HeldWhileArmed" ||
                                                   status->reason == "ExtensionChanged"
                                             : status->phase == Phase::Removed || held_by_refused_namesake(*status) ||
                                                   (has_dependants && status->reason == "Orphaning");
  if (!at_rest) throw Violation("it came to rest at " + status->reason + ": " + status->message);
  for (const RequestStatus& request : world_.last.requests)
    if (&request != status && request.phase == Phase::Removing && !held_by_refused_namesake(request))
      throw Violation("a removal never ends: " + request.message);
}

}  // namespace stackvend::test::model
