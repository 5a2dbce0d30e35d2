#include "render/engine/attribution/stage_causes.hpp"

#include <algorithm>
#include <mutex>

#include "render/base/jobs.hpp"
#include "render/engine/pacing/pacer.hpp"

namespace stackvend {
namespace {

// Each takes a pass over the whole repository.
constexpr int kMostCommitsReplayed = 20;

bool lists_request(const std::vector<Identity>& ids, const Record& record) {
  return std::ranges::binary_search(ids, record.id) ||
         (record.parent && std::ranges::binary_search(ids, *record.parent));
}

bool is_removal_held(const RequestStatus& request) {
  return request.phase == Phase::Refused || request.reason == kRemovalHeld ||
         (request.phase == Phase::Removing && request.reason == kFrozen);
}

}  // namespace

StageCause StageCauses::of(const StageEntry& entry) {
  const Record& record = entry.record;
  const Decommission& before = entry.before;
  const Decommission& state = record.decommission;
  const auto does = [&](Act act) {
    return [&record, act](const SourceChanges& changes) {
      return changes.acts.contains({act, record.id}) ||
             changes.acts.contains({act, {"", record.id.namespace_, record.id.name}});
    };
  };
  // What undoes a stage came after it.
  const auto since_last_stage = [&](const Test& test) { return find(entry.head, before.source_commit, test); };

  if (state.stage == Stage::Orphaning && before.stage == Stage::Deleting) return since_last_stage(does(Act::Review));
  if (state.removing() || state.removed()) return find_removal(entry);
  if (state.stage == Stage::None && !before.armed())
    return since_last_stage([&](const SourceChanges& changes) {
      return lists_request(changes.added, record) || lists_request(changes.changed, record);
    });
  if (state.stage == Stage::None)
    return since_last_stage(
        [&](const SourceChanges& changes) { return does(Act::Review)(changes) || does(Act::Deadline)(changes); });
  if (state.stage == Stage::DeletionReady && before.stage == Stage::ClaimsCleared)
    return since_last_stage(does(Act::DependantAdded));
  // The cluster takes it to DeletionReady, and back to Armed, on the strength of Review 1.
  return find(entry.head, "", [&](const SourceChanges& changes) {
    return does(Act::Review)(changes) || (state.stage == Stage::ClaimsCleared && does(Act::DependantRemoved)(changes));
  });
}

const SourceChanges& StageCauses::changes_in(const std::string& commit) {
  if (const auto known = changes_.find(commit); known != changes_.end()) return known->second;
  leave_if_stopped(stop_);
  const std::optional<std::string> parent = log_.parent_of(commit);
  const std::unique_ptr<Tree> before = parent ? log_.tree_of(*parent) : nullptr;
  return changes_[commit] = compare_sources(before.get(), *log_.tree_of(commit), settings_, &cache_);
}

StageCause StageCauses::find(const std::string& head, const std::string& since, const Test& test) {
  for (std::optional<std::string> commit = head; commit && *commit != since; commit = log_.parent_of(*commit)) {
    if (!test(changes_in(*commit))) continue;
    for (const std::string& merged : log_.merged_by(*commit))
      if (test(changes_in(merged))) return {*commit, merged};
    return {*commit, *commit};
  }
  return {};
}

StageCause StageCauses::find_removal(const StageEntry& entry) {
  const Record& record = entry.record;
  StageCause cause = find(entry.head, "", [&](const SourceChanges& changes) {
    return std::ranges::any_of(std::array{&changes.added, &changes.changed, &changes.removed},
                               [&](const std::vector<Identity>* ids) { return lists_request(*ids, record); });
  });
  // A file that was broken first, and deleted later, never shows as the removal of a request.
  if (!cause.commit.empty() && !lists_request(changes_in(cause.commit).removed, record))
    cause = find(entry.head, cause.commit,
                 [&](const SourceChanges& changes) { return changes.folders.contains(record.source_folder()); });
  if (!cause.commit.empty() && !entry.before.removing() && !entry.before.removed())
    cause.released_in = find_release(entry, cause.commit);
  return cause;
}

// No pass may have seen the hold, and none leaves a trace of one, so the commits in between are decided again.
std::string StageCauses::find_release(const StageEntry& entry, const std::string& removal) {
  std::string commit = entry.head;
  for (int replayed = 0; commit != removal && replayed < kMostCommitsReplayed; ++replayed) {
    const std::string parent = log_.parent_of(commit).value_or(removal);
    if (held_at(parent, entry).contains(entry.record.id)) return commit;
    commit = parent;
  }
  return "";
}

const std::set<Identity>& StageCauses::held_at(const std::string& commit, const StageEntry& entry) {
  const std::pair key(entry.output_before.root().id, commit);
  if (const auto known = held_.find(key); known != held_.end()) return known->second;
  RenderSettings settings = settings_;
  settings.rebind = true;
  std::mutex mutex;
  std::vector<std::vector<Identity>> by_receipt;
  const auto note_held = [&](const Changes& /*changes*/, const std::vector<RequestStatus>& requests,
                             const Ledger& /*before*/) {
    const std::lock_guard lock(mutex);
    std::vector<Identity>& held = by_receipt.emplace_back();
    for (const RequestStatus& request : requests)
      if (is_removal_held(request)) held.push_back(request.id);
    return by_receipt.size() - 1;
  };
  const PassResult result = run_pass({.source = *log_.tree_of(commit),
                                      .source_commit = commit,
                                      .output = &entry.output_before,
                                      .settings = settings,
                                      .observed = Observation(),
                                      .now = entry.time,
                                      .set_aside = note_held,
                                      .stop = stop_});
  std::set<Identity>& held = held_[key];
  for (const Receipt receipt : result.receipts) held.insert(by_receipt[receipt].begin(), by_receipt[receipt].end());
  return held;
}

}  // namespace stackvend
