#include "render/engine/admission/absences.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/lifecycle/access.hpp"

namespace stackvend {
namespace {

bool grants_access(const Record& record) {
  const Kind* kind = find_kind(record.id.kind);
  return kind && kind->access && std::ranges::count(record.children, Standing::Published, &ChildRecord::standing) > 0;
}

// A removed stack whose slug turns up in another namespace has been moved by mistake, or to take it over.
std::optional<Diagnostic> moved_stack(const Record& record,
                                      const std::multimap<std::string, const Candidate*>& new_stacks) {
  const auto found = new_stacks.find(record.id.name);
  if (record.id.kind != kStackKind || record.decommission.removing() || found == new_stacks.end()) return std::nullopt;
  return Diagnostic{
      .where = found->second->document->root.locate("metadata.namespace"),
      .code = "Immutable",
      .field = "metadata.namespace",
      .message = "the stack " + record.id.name + " was accepted in the namespace " + record.id.namespace_,
      .remedy =
          "Put the namespace back. To move a stack, remove its request, wait until it is Orphaned, then add it again."};
}

Absence explain(const Record& record, Intake& intake, const Source& source, const Policy& policy,
                const std::multimap<std::string, const Candidate*>& new_stacks) {
  Absence removed{&record};
  if (record.decommission.removed()) return removed;
  const bool started = record.decommission.removing();
  // First, as it must refuse a lookalike whatever else holds the removal for now.
  const std::optional<Diagnostic> slip =
      !started && removal_deletes(record, policy) ? find_slip(record, intake, source) : std::nullopt;
  const bool has_published = std::ranges::count(record.children, Standing::Published, &ChildRecord::standing) > 0;
  std::optional<Diagnostic> namesake;
  for (const Identity& id : {record.id, record.parent.value_or(record.id)})
    for (auto [found, end] = intake.mentions.equal_range(id.name); found != end; ++found) {
      const Mention& mention = found->second;
      const bool same_kind = mention.kind.empty() || mention.kind == id.kind;
      if (mention.is_sure && same_kind) return {&record, SourceState::Refused, mention.cause};
      if (mention.is_sure || (same_kind && (has_published || record.children.empty()))) namesake = mention.cause;
    }
  if (started) return removed;
  if (auto moved = moved_stack(record, new_stacks)) return {&record, SourceState::Refused, std::move(moved)};
  if (const auto own = intake.unreadable.find(record.source_folder()); own != intake.unreadable.end())
    return {&record, SourceState::Refused, own->second};
  if (namesake || slip) return {&record, SourceState::Missing, namesake ? namesake : slip};
  if (!intake.unreadable.empty()) return {&record, SourceState::Missing, intake.unreadable.begin()->second};
  if (const Diagnostics& faults = policy.contents(access_removal_section()).whole.faults;
      !faults.empty() && grants_access(record))
    return {&record, SourceState::Missing, faults.front()};
  return removed;
}

// Many removals at once are more likely an accident than a decision. The dependants of the held stacks wait too, as
// removing a check or a schedule deletes it.
void apply_removal_limit(Absences& absences, Intake& intake, const Policy& policy) {
  const std::size_t limit = removal_limit(policy);
  std::set<Identity> stacks, deleting;
  for (const auto& [id, absence] : absences.requests) {
    if (!starts_removal(absence)) continue;
    if (id.kind == kStackKind) stacks.insert(id);
    if (removal_deletes(*absence.record, policy)) deleting.insert(id);
  }
  for (const auto& [id, candidate] : intake.candidates)
    if (!candidate.refused() && candidate.starts_revocation()) deleting.insert(id);
  if (stacks.size() <= limit && deleting.size() <= limit) return;
  const std::string counted =
      stacks.size() > limit ? std::format("{} stacks", stacks.size())
                            : std::format("{} requests that take something in Grafana with them", deleting.size());

  const std::size_t needed = std::max(stacks.size(), deleting.size());
  const Diagnostic cause{
      .where = policy.place_of(removal_limit_section()),
      .code = "RemovalLimit",
      .field = "spec.removalLimit",
      .message = std::format("{} are removed at once, and the limit is {}", counted, limit),
      .remedy = std::format("Bring the requests back, or have the platform team set removalLimit: {}.", needed)};
  for (auto& [id, candidate] : intake.candidates)
    if (deleting.contains(id))
      candidate.findings.error(cause.code, "spec", "this would revoke a role, but " + cause.message,
                               "Put the role back, or have the platform team raise removalLimit.");
  absences.limit_needed = needed;
  std::set<Identity> held = stacks;
  held.merge(deleting);
  for (const Identity& id : stacks)
    if (const auto& parent = absences.requests.at(id).record->parent) held.insert(*parent);
  for (auto& [id, absence] : absences.requests)
    if (starts_removal(absence) &&
        (held.contains(id) ||
         std::ranges::any_of(absence.record->references, [&](const Identity& each) { return held.contains(each); })))
      absence = {absence.record, SourceState::Missing, cause};
}

std::vector<std::string> describe_holds(const Absences& absences) {
  std::map<Diagnostic, std::vector<std::string>> by_cause;
  for (const auto& [id, absence] : absences.requests)
    if (absence.in_source == SourceState::Missing) by_cause[*absence.cause].push_back(id.name);
  std::vector<std::string> holds;
  holds.reserve(by_cause.size());
  for (const auto& [cause, names] : by_cause)
    holds.push_back("The removal of " + join_some(names) + " is held: " + to_string(cause));
  return holds;
}

}  // namespace

bool removal_deletes(const Record& record, const Policy& policy) {
  return record.removal_deletes() || (grants_access(record) && access_removal(policy) == AccessRemoval::Revoke);
}

bool starts_removal(const Absence& absence) {
  const Decommission& state = absence.record->decommission;
  return absence.in_source == SourceState::Removed && !state.removing() && !state.removed();
}

Absences explain_absences(Intake& intake, const Source& source, const Ledger& ledger, const Policy& policy) {
  std::multimap<std::string, const Candidate*> new_stacks;
  for (const auto& [id, candidate] : intake.candidates)
    if (id.kind == kStackKind && !candidate.record) new_stacks.emplace(id.name, &candidate);

  Absences absences;
  for (const auto& [id, record] : ledger.records)
    if (!intake.candidates.contains(id) && !record->damaged)
      absences.requests.emplace(id, explain(*record, intake, source, policy, new_stacks));
  if (policy.usable()) {
    apply_removal_limit(absences, intake, policy);
    absences.holds = describe_holds(absences);
    return absences;
  }
  for (auto& [id, absence] : absences.requests)
    if (starts_removal(absence)) absence = {absence.record, SourceState::Missing, policy.diagnostics().front()};
  const Diagnostic& cause = policy.diagnostics().front();
  absences.holds = {std::format("The output is held as it is, apart from disarming, until {}: {}",
                                cause.code == kUnverifiedCommit ? "the source is verified" : "the policy can be read",
                                to_string(cause))};
  return absences;
}

}  // namespace stackvend
