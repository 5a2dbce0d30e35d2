#include "tests/model/history.hpp"

#include "daemon/demo/provider.hpp"

#include <algorithm>
#include <format>

namespace stackvend::test::model {

using namespace std::chrono_literals;

History::History(std::uint32_t seed) : random_(seed), unsynced_{world_.output} {
  // Comparing doubles the time of a history.
  if (seed % 8 != 0 && std::getenv("STACKVEND_THOROUGH") == nullptr) world_.compares_with_undivided = false;
  // Two of them share a namespace, and the ladder shares the other's.
  repository_.tenants = {{"shop", "grafana-vending"}, {"maps", "north"}, {"news", "grafana-vending"}};
  repository_.tenants.resize(1 + pick(3));
  for (Tenant& tenant : repository_.tenants) {
    referees_.emplace_back(tenant.slug);
    tenant.sandbox = chance(25);
    for (std::size_t i = 0; i < tenant.dependants.size(); ++i)
      if (chance(i < kCommonKinds ? 25 : 4)) tenant.dependants[i] = 0;
    world_.cluster.install(demo::organization_config(tenant.in_namespace, "acmeorg"));
  }
  repository_.ladder.present = chance(20);
  repository_.has_consumers = chance(10);
  repository_.revokes_access = chance(40);
  repository_.revokes_retired = chance(25);
  repository_.rolls_out = chance(25);
  world_.cluster.on_prune = [this](const Json& live) {
    for (const Referee& referee : referees_) referee.watch_prune(live, accident_);
    revocations_.watch_prune(live);
  };
}

void History::run() {
  if (chance(90)) catch_up();
  // Some histories are mostly chaos. Others follow the runbook far enough for a fault to land in a late stage.
  const int orderly = static_cast<int>(pick(90));
  const std::size_t tenants = repository_.tenants.size(), busiest = pick(tenants);
  for (std::size_t moves = 4 + 4 * tenants + pick(16); moves > 0; --moves) {
    earlier_.push_back(repository_);
    Tenant& tenant = repository_.tenants[chance(50) ? busiest : pick(tenants)];
    if (chance(orderly))
      follow_runbook(tenant);
    else
      chance(55) ? edit(tenant) : disturb(tenant);
    if (chance(repository_.frozen ? 20 : 2)) repository_.frozen = !repository_.frozen;
    if (repository_.rolls_out && chance(10)) repository_.other_prefix = !repository_.other_prefix;
    if (repository_.rolls_out && chance(10)) repository_.other_network = !repository_.other_network;
    for (Tenant& each : repository_.tenants)
      if (const RequestStatus* status = stack(each); status && status->reason == kRolloutPending && chance(30))
        each.authorized_uid.clear();
    chance(85) ? void(pass()) : authors_.commit(repository_, repository_.files());
    if (chance(25)) sync(pick(unsynced_.size()));
  }
  mend();
  world_.cluster.stuck.clear();
  repository_.frozen = false;
  catch_up();
  finish_rollout();
  finish_handovers();
  for (const Tenant& tenant : repository_.tenants) check_rest(tenant);
  check_ladder_rest();
  for (const Referee& referee : referees_)
    if (referee.retired_tokens() > 0) reached_.insert("a token retired");
  revocations_.check_rest(repository_, world_);
  reached_.insert(revocations_.reached().begin(), revocations_.reached().end());
  reached_.insert(pacing_.reached().begin(), pacing_.reached().end());
  reached_.insert(authors_.reached().begin(), authors_.reached().end());
}

const RequestStatus* History::find(const std::string& kind, const std::string& name) const {
  const auto found = std::ranges::find_if(world_.last.requests, [&](const RequestStatus& request) {
    return request.id.kind == kind && request.id.name == name && !request.id.namespace_.ends_with("typo");
  });
  return found == world_.last.requests.end() ? nullptr : &*found;
}

const RequestStatus* History::stack(const Tenant& tenant) const {
  return find("GrafanaCloudStackRequest", tenant.slug);
}

void History::follow_runbook(Tenant& tenant) {
  const RequestStatus* status = stack(tenant);
  const std::string stage = status ? std::string(to_string(status->decommission.stage)) : "";
  log_.push_back("runbook of " + tenant.slug + " at " + stage);
  if (chance(50)) mend();
  if (status && stage == "None") {
    tenant.wants_deletion = true;
    tenant.authorized_uid = status->uid;
    world_.now = std::max(world_.now, tenant.deadline());
  } else if (stage == "DeletionReady") {
    std::ranges::fill(tenant.dependants, std::nullopt);
  } else if (stage == "ClaimsCleared") {
    tenant.has_stack = false;
  }
  if (stage == "None" || stage == "ClaimsCleared") return;
  pass();
  sync(unsynced_.size() - 1);
  pass();
}

// Most often one that it has.
std::size_t History::pick_dependant(const Tenant& tenant) {
  std::size_t which = pick(tenant.dependants.size());
  for (int tries = 0; tries < 20 && !tenant.dependants[which]; ++tries) which = pick(tenant.dependants.size());
  return which;
}

void History::edit(Tenant& it) {
  Repository& all = repository_;
  const std::string uid = stack(it) ? stack(it)->uid : "";
  const auto slip = [&] { return static_cast<Slip>(pick(kSlips)); };
  const std::size_t choice = pick(27);
  log_.push_back(std::format("edit {} of {}", choice, it.slug));
  if (choice <= 2) it.has_stack = !it.has_stack;
  if (choice == 3) it.wants_deletion = !it.wants_deletion;
  if (choice == 4) it.authorized_uid = it.authorized_uid.empty() ? uid : "";
  if (choice == 5) it.slip = slip();
  if (choice == 6 || (choice >= 22 && choice <= 24)) {
    it.dependant_slip = slip();
    it.slipped = pick_dependant(it);
  }
  if (choice == 16) chance(50) ? void(it.moved = !it.moved) : void(it.slip = slip());
  if (choice == 7) chance(50) ? ++it.extensions : ++it.title;
  if (choice == 8) chance(50) ? it.telemetry = !it.telemetry : all.other_prefix = !all.other_prefix;
  if (choice == 9) chance(50) ? all.policy_broken = !all.policy_broken : all.stray_broken_file = !all.stray_broken_file;
  if (choice == 10) all = earlier_[earlier_.size() - 1 - pick(std::min<std::size_t>(earlier_.size(), 3))];  // a revert
  if (choice == 11) all = earlier_[pick(earlier_.size())];  // a force-push
  if (choice == 12 || choice == 13) {
    const std::size_t which = chance(40) ? pick(kCommonKinds) : pick_dependant(it);
    it.dependants[which] = chance(35) ? std::nullopt : std::optional(pick(dependant_kinds()[which].variants.size()));
  }
  if (choice == 14 || choice == 15) {  // reviews in a hurry
    it.wants_deletion = true;
    it.authorized_uid = uid;
    std::ranges::fill(it.dependants, std::nullopt);
    if (choice == 15) it.has_stack = false;
  }
  if (choice >= 17 && choice <= 19) ++it.rotations;
  if (choice == 18 || choice == 19) it.leaks.insert(1 + static_cast<int>(pick(static_cast<std::size_t>(it.rotations))));
  if (choice == 25) all.revokes_access = !all.revokes_access;
  if (choice == 26) all.revokes_retired = !all.revokes_retired;
  if (choice == 20 || choice == 21) edit_ladder();
}

void History::edit_ladder() {
  Ladder& ladder = repository_.ladder;
  const std::size_t choice = pick(4);
  if (choice <= 1) ladder.present = !ladder.present;
  if (choice == 2) ++ladder.title;
  if (choice == 3) ladder.slip = static_cast<Slip>(pick(static_cast<std::size_t>(Slip::Unparsable) + 1));
  log_.push_back(std::format("ladder: present {}, slip {}", ladder.present, static_cast<int>(ladder.slip)));
}

void History::disturb(const Tenant& tenant) {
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
        unsynced_.front().with(
            {{std::format("manifests/{0}/{1}/stack-{1}.yaml", tenant.in_namespace, tenant.slug), std::nullopt}}),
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
  for (Tenant& tenant : repository_.tenants) tenant.slip = tenant.dependant_slip = Slip::None;
  repository_.ladder.slip = Slip::None;
  repository_.policy_broken = repository_.stray_broken_file = false;
  world_.cluster_reachable = true;
}

// Nothing can tell them from what an author means, and nothing is lost by them.
void History::drop_slips_that_are_no_slips(Tenant& tenant) {
  const auto drop_unless_at_stake = [&](Slip& slip, const std::string& kind) {
    const auto at_stake = [&](const RequestStatus& request) {
      const std::string stage = std::string(to_string(request.decommission.stage));
      if (!tenant.owns(request) || request.id.kind != kind || stage.starts_with("Orphan") || stage == "Deleting" ||
          stage == "Deleted")
        return false;
      return std::ranges::any_of(request.children, [&](const ChildStatus& child) {
        return (child.state == ChildState::Published || child.state == ChildState::Held) &&
               (slip < Slip::WrongName || stage == "ClaimsCleared" || is_workload(child.key.kind, child.key.name) ||
                (repository_.revokes_access && is_access(child.key.kind)));
      });
    };
    if (slip > Slip::Unparsable && std::ranges::none_of(world_.last.requests, at_stake)) slip = Slip::None;
    if (slip != Slip::None) slips_.insert(slip);
  };
  if (tenant.has_stack) drop_unless_at_stake(tenant.slip, "GrafanaCloudStackRequest");
  if (tenant.dependants[tenant.slipped])
    drop_unless_at_stake(tenant.dependant_slip, dependant_kinds()[tenant.slipped].kind);
}

bool History::pass() {
  for (Tenant& tenant : repository_.tenants) drop_slips_that_are_no_slips(tenant);
  if (++passes_ > 400) throw Violation("the history does not come to rest");
  const MemoryTree before = world_.output;
  world_.files = repository_.files();
  authors_.commit(repository_, world_.files);
  const bool committed = world_.pass();
  if (world_.last.stop) throw Violation(world_.last.stop->message);
  if (committed) unsynced_.push_back(world_.output);
  log_.push_back(std::format("pass{}{}", repository_.frozen ? " in a freeze" : "",
                             repository_.rolls_out ? " with a rollout" : ""));
  for (const Tenant& tenant : repository_.tenants) {
    const RequestStatus* status = stack(tenant);
    if (!status) continue;
    reached_.emplace(to_string(status->decommission.stage));
    log_.back() += std::format(", {} {} {}", tenant.slug, to_string(status->decommission.stage), status->reason);
    if (status->decommission.armed && !status->details.handovers.empty()) reached_.insert("armed in a handover");
  }
  for (const RequestStatus& request : world_.last.requests)
    if (request.phase == Phase::Ready) reached_.insert(request.id.kind);
  for (Referee& referee : referees_) referee.watch_pass(repository_, world_, before);
  ladder_referee_.watch_pass(repository_, world_, before);
  revocations_.watch_pass(repository_, world_, before);
  pacing_.watch_pass(repository_, world_, before);
  authors_.watch_pass(world_, before);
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
  revocations_.watch_store(repository_, world_.cluster);
}

void History::catch_up() {
  pass();
  // An object that was being deleted takes one sync to go and another to come back.
  for (int quiet = 0; quiet < 2; quiet = pass() ? 0 : quiet + 1) sync(unsynced_.size() - 1);
}

void History::finish_rollout() {
  for (int rounds = 0; world_.last.pacing.rollout; ++rounds) {
    if (rounds > 20) throw Violation("the rollout never ends: " + as_json(world_.last.pacing).dump());
    world_.now += 2h;
    catch_up();
  }
}

// Lets overlaps run out and readers refresh. A token of an armed or refused stack stays as it is.
void History::finish_handovers() {
  const auto hands_over = [](const RequestStatus& request) {
    return !request.details.handovers.empty() && !request.decommission.armed && request.phase != Phase::Refused &&
           request.phase != Phase::Removing;
  };
  for (int rounds = 0; std::ranges::any_of(world_.last.requests, hands_over); ++rounds) {
    if (rounds > 30) {
      const auto& [token, handover] =
          *std::ranges::find_if(world_.last.requests, hands_over)->details.handovers.begin();
      throw Violation(std::format("the handover of {} never ends: {}, {}", token, handover.step, handover.awaits));
    }
    world_.now += 24h;
    for (const auto& [key, object] : world_.cluster.view().objects)
      if (key.kind == "ExternalSecret") world_.cluster.release(key.kind + "/" + key.name);
    catch_up();
  }
}

void History::check_ladder_rest() {
  const bool present = repository_.ladder.present;
  if (present && !find("GrafanaStackLadder", kLadder)) throw Violation("the ladder has no status");
  for (const RequestStatus& request : world_.last.requests) {
    if (!request.id.name.starts_with(kLadder)) continue;
    if (request.phase != (present ? Phase::Ready : Phase::Removed))
      throw Violation(request.id.name + " came to rest at " + request.reason + ": " + request.message);
    reached_.insert(present ? "a ladder Ready" : "a ladder removed");
  }
}

void History::check_rest(const Tenant& tenant) const {
  const bool has_dependants =
      std::ranges::any_of(tenant.dependants, [](const auto& variant) { return variant.has_value(); });
  const RequestStatus* status = stack(tenant);
  if (!status) return;
  // What is left needs a person: a forbidden edit, or dependants of a stack that is gone.
  const auto held_by_refused_namesake = [&](const RequestStatus& request) {
    return request.reason == "RemovalHeld" &&
           std::ranges::any_of(world_.last.requests, [&](const RequestStatus& other) {
             return other.id.name == request.id.name && other.phase == Phase::Refused;
           });
  };
  const bool at_rest = tenant.has_stack ? status->phase == Phase::Ready || status->reason == "HeldWhileArmed" ||
                                              status->reason == "ExtensionChanged"
                                        : status->phase == Phase::Removed || held_by_refused_namesake(*status) ||
                                              (has_dependants && status->reason == "Orphaning");
  if (!at_rest) throw Violation("it came to rest at " + status->reason + ": " + status->message);
  for (const RequestStatus& request : world_.last.requests)
    if (tenant.owns(request) && &request != status && request.phase == Phase::Removing &&
        !held_by_refused_namesake(request))
      throw Violation("a removal never ends: " + request.message);
}

}  // namespace stackvend::test::model
