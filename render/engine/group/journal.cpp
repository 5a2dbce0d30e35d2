#include "render/engine/group/journal.hpp"

#include <algorithm>
#include <format>

#include "render/base/text.hpp"
#include "render/model/memory.hpp"

namespace stackvend {
namespace {

// Argo CD treats a vanished directory as an error, and an empty one as an order to prune.
constexpr const char* kUnitReadme = R"(# Rendered by stackvend

Do not edit these files: stackvend puts them back and records the edit as drift.

Each manifest names its request in the annotation `stackvend/request`. Edit that request, under `enabled/` on the
source branch; `stackvend status` shows its file. This README keeps the directory alive until its last object is seen
gone from the cluster.
)";

bool has_children_out(const Record& record) {
  return std::ranges::any_of(record.children,
                             [](const ChildRecord& child) { return child.standing != Standing::Withheld; });
}

std::size_t count_published(const Record& record) {
  return std::ranges::count(record.children, Standing::Published, &ChildRecord::standing);
}

std::vector<std::string> handover_steps(const Record& before, const Record& now) {
  std::vector<std::string> steps;
  if (before.memory == now.memory) return steps;
  std::map<std::string, TokenState> earlier = before.memory.tokens();
  for (const auto& [name, is] : now.memory.tokens()) {
    const TokenState& was = earlier[name];
    if (is.newest > was.newest) steps.push_back("token " + of_generation(name, is.newest) + " rendered as a successor");
    if (is.serving > was.serving) steps.push_back("PushSecret pointed at token " + of_generation(name, is.serving));
    if (is.pushed && !was.pushed)
      steps.push_back("token " + of_generation(name, is.serving) + " seen in the secret store");
    for (int number = was.oldest; number < is.newest; ++number)
      if (is.is_retired(number) && !was.is_retired(number))
        steps.push_back("token " + of_generation(name, number) + " retired");
  }
  return steps;
}

std::vector<std::string> revocation_steps(const Record& before, const Record& now) {
  std::vector<std::string> steps;
  for (const ChildRecord& child : now.children) {
    const ChildRecord* was = child.revocation_epoch > 0 ? before.child(child.type, child.name) : nullptr;
    if (was && was->revoking != child.revoking)
      steps.push_back(name_of(child) +
                      (child.revoking ? " permits Delete, to be revoked" : " is not revoked after all"));
    else if (was && child.revoking && was->standing != child.standing)
      steps.push_back(name_of(child) + " withdrawn, which revokes it");
  }
  return steps;
}

std::optional<Event> event_for(const Record* before, const Decision& decision) {
  const Record& now = decision.record;
  const auto event = [&](EventType type, const std::string& what) { return Event{type, now.id, what}; };
  const std::string stage(to_string(now.decommission.stage));
  const std::size_t published = count_published(now);
  if (!before || (before->decommission.removed() && !now.decommission.removed()))
    return event(EventType::Added, std::format("accepted, {} children published", published));
  const std::vector<std::string> revocations = revocation_steps(*before, now);
  const std::string revoked = revocations.empty() ? "" : "; " + join(revocations, "; ");
  if (before->decommission.stage != now.decommission.stage)
    return event(now.decommission.removed() ? EventType::Removed : EventType::Advanced,
                 std::format("{} -> {}{}", to_string(before->decommission.stage), stage, revoked));
  if (now.decommission.removed() && now.left_behind.empty() && !before->left_behind.empty())
    return event(EventType::Rendered, "what it left behind is listed no more");
  if (decision.recovers) return event(EventType::Rendered, "published for a new cluster, with its recorded names");
  const std::string handovers = join(handover_steps(*before, now), "; ");
  if (before->spec != now.spec)
    return event(EventType::Changed, "the request changed" + (handovers.empty() ? "" : "; " + handovers) + revoked);
  if (!handovers.empty()) return event(EventType::Rendered, handovers + revoked);
  if (!revocations.empty())
    return event(now.decommission.removing() ? EventType::Advanced : EventType::Rendered, join(revocations, "; "));
  const std::size_t was_published = count_published(*before);
  if (now.decommission.removing() && *before != now)
    return event(EventType::Advanced, std::format("{}, {} children still published", stage, published));
  if (now.rollout.taken && now.rollout.basis != before->rollout.basis && decision.files_changed)
    return event(EventType::Rendered, "its turn in the rollout");
  if (published > was_published)
    return event(EventType::Rendered,
                 std::format("{} more children published, as a gate opened or the policy or the clock called for them",
                             published - was_published));
  if (decision.files_changed)
    return event(EventType::Rendered,
                 "rendered anew for a change of policy, observed value, time or stackvend version");
  if (before->path != now.path) return event(EventType::Rendered, "moved to another file");
  if (before->rollout != now.rollout) return event(EventType::Rendered, "its place in the rollout noted");
  if (*before != now) return event(EventType::Rendered, "ledger updated from the cluster");
  return std::nullopt;
}

}  // namespace

void Journal::enter(const Decision& decision) {
  const Record& record = decision.record;
  const Record* before = ledger_.find(record.id);
  // A finished removal is remembered only if there is something to tell.
  if (record.decommission.removed() && record.left_behind.empty() && record.decommission.epoch == 0)
    output_.erase(record_path(record.id));
  else if (output_.has_branch() && (!before || *before != record))
    output_.write(record_path(record.id), encode_record(record));
  if (std::optional<Event> event = event_for(before, decision)) result_.events.push_back(std::move(*event));
  if (has_children_out(record)) live_units_.insert(record.directory());
  for (const auto* children : {&record.children, &record.watched})
    for (const ChildRecord& child : *children) result_.types_in_use.insert(child.type);
  if (decision.wake_at) wake_at(*decision.wake_at);
}

void Journal::enter(const Diagnostics& diagnostics) {
  result_.diagnostics.insert(result_.diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

void Journal::keep_units_alive() {
  std::set<std::string> before;
  for (const auto& [id, record] : ledger_.records)
    if (has_children_out(*record)) before.insert(record->directory());
  for (const std::string& unit : live_units_)
    if (!before.contains(unit)) output_.write(unit + "/README.md", kUnitReadme);
  for (const std::string& unit : before)
    if (!live_units_.contains(unit)) output_.erase(unit + "/README.md");
}

PassResult Journal::close(std::vector<std::string> holds) {
  keep_units_alive();
  result_.unowned = std::exchange(result_.diagnostics, {});
  for (const RequestStatus& status : result_.requests) enter(status.diagnostics);
  result_.holds = std::move(holds);
  result_.changes = output_.take();
  return std::move(result_);
}

}  // namespace stackvend
