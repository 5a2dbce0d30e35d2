#include "render/plan/plan.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "render/base/vectors.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/pacing/sections.hpp"
#include "render/plan/differences.hpp"
#include "render/plan/effects.hpp"

namespace stackvend {
namespace {

struct SiftedPass {
  PassResult result;
  std::vector<PlannedGroup> groups;
};

// Keeps only the groups that matter, as a fleet's are too much to hold.
SiftedPass run_sifted(PassInput input, const std::function<bool(const PlannedGroup&)>& matters) {
  std::mutex mutex;
  std::deque<PlannedGroup> kept(1);  // the first receipt is for all that do not
  input.set_aside = [&](const Changes& files, const std::vector<RequestStatus>& requests, const Ledger& before) {
    PlannedGroup group{files, requests, before};
    if (!matters(group)) return Receipt();
    const std::lock_guard lock(mutex);
    kept.push_back(std::move(group));
    return kept.size() - 1;
  };
  SiftedPass pass{run_pass(input)};
  for (const Receipt receipt : pass.result.receipts)
    if (receipt > 0) pass.groups.push_back(std::move(kept[receipt]));

  std::set<Identity> wanted_again;
  for (const PlannedGroup& group : pass.groups)
    for (const RequestStatus& status : group.requests) wanted_again.insert(status.id);
  if (input.cache) input.cache->acknowledge(wanted_again);
  return pass;
}

std::optional<PlannedChange> wait_of(const RequestStatus& status) {
  for (const Diagnostic& each : status.diagnostics)
    if (each.code == kFrozen || each.code == kRolloutPending)
      return PlannedChange{Effect::Wait,
                           {{status.id, status.path, status.id.name}},
                           each.code == kFrozen ? "waits for the freeze to end" : "waits for its turn in the rollout"};
  return std::nullopt;
}

// With the stacks that those concern, such as a ladder's.
std::set<Identity> edited_requests(const Tree& published_source, const PassInput& input) {
  SourceChanges changes = compare_sources(&published_source, input.source, input.settings, input.cache);
  for (const auto* some : {&changes.added, &changes.changed, &changes.removed})
    changes.stacks.insert(some->begin(), some->end());
  return std::move(changes.stacks);
}

// Adds what has to wait to the plan. Takes out the requests that still wait for something that was merged earlier, and
// that this change has no part in. `published_source` is null if it may have a part in all.
void plan_waits(const PassInput& input, const Tree* published_source, Plan& plan) {
  const SiftedPass paced = run_sifted(input, [](const PlannedGroup& group) {
    return std::ranges::any_of(group.requests, [](const RequestStatus& each) { return wait_of(each).has_value(); });
  });
  plan.pacing = paced.result.pacing;
  std::set<Identity> waiting;
  for (const PlannedGroup& group : paced.groups)
    for (const RequestStatus& status : group.requests)
      if (const std::optional<PlannedChange> wait = wait_of(status)) {
        plan.changes.push_back(*wait);
        waiting.insert(status.id);
      }
  // In a rollout, this pass may give the next batch its turn.
  const bool all_may_wait = plan.pacing.rollout.has_value();
  if (!published_source || (waiting.empty() && !all_may_wait)) return;
  const std::set<Identity> edited = edited_requests(*published_source, input);
  std::erase_if(plan.changes, [&](const PlannedChange& change) {
    const Identity& id = change.requests.front().id;
    return !edited.contains(id) && (all_may_wait || waiting.contains(id));
  });
}

}  // namespace

std::size_t Plan::count(Effect effect) const {
  std::size_t requests = 0;
  for (const PlannedChange& change : changes)
    if (change.effect == effect) requests += change.requests.size();
  return requests;
}

Plan make_plan(const PassInput& input, const Tree* published_source, PlanCache* cache) {
  const Policy policy(read_platform(input.source), input.settings.api_group, policy_sections());
  std::optional<std::vector<FileEdit>> policy_edits;
  if (published_source) policy_edits = edits_under("platform", *published_source, input.source);
  PlanTerms terms{input.output, rotation_under(policy), !policy_edits || !policy_edits->empty()};
  if (terms.policy_may_differ) cache = nullptr;

  PassInput unpaced = input;
  unpaced.unpaced = true;
  unpaced.cache = cache ? &cache->unpaced : nullptr;
  // Under one policy, a gated child can differ only where a record does.
  const auto [result, groups] = run_sifted(unpaced, [&](const PlannedGroup& group) {
    return terms.policy_may_differ || !group.files.empty() || !effects_of(group, terms).empty();
  });
  if (result.stop) return {.stop = result.stop};

  Plan plan{.policy_edits = std::move(policy_edits),
            .diagnostics = result.diagnostics,
            .holds = result.holds,
            .refused = result.refused()};
  if (published_source) terms.forecast = forecast_gated(input, groups, *published_source);
  for (const PlannedGroup& group : groups) append(plan.changes, effects_of(group, terms));
  if (freeze_at(input.now, policy) || policy.valid_value(rollout_section())) {
    PassInput paced = input;
    paced.cache = cache ? &cache->paced : nullptr;
    plan_waits(paced, terms.policy_may_differ ? nullptr : published_source, plan);
  }
  std::ranges::stable_sort(plan.changes, {},
                           [](const PlannedChange& change) -> const Identity& { return change.requests.front().id; });
  plan.changes = group_equal(std::move(plan.changes));
  return plan;
}

}  // namespace stackvend
