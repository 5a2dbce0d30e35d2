#include "render/engine/group/relations.hpp"

#include <algorithm>
#include <format>

namespace stackvend {

void Relations::count(const Identity& referred, const Identity& dependant, Dependants state) {
  DependantsView& view = dependants_[referred];
  view.state = std::max(view.state, state);
  view.names.push_back(dependant.kind + "/" + dependant.name);
  view.kinds.insert(dependant.kind);
}

void Relations::count_as_dependant(const Candidate& candidate) {
  const auto add = [&](const Identity& referred) {
    count(referred, candidate.id, Dependants::Remain);
    dependants_[referred].files[candidate.parent.value_or(candidate.id)] = candidate.path;
  };
  std::ranges::for_each(candidate.references, add);
  if (!candidate.record) return;
  for (const Identity& referred : candidate.record->references)
    if (std::ranges::count(candidate.references, referred) == 0) add(referred);
}

void Relations::count_as_dependant(const Absence& absence, const Record& now) {
  const Decommission& before = absence.record->decommission;
  if (before.removed()) return;
  const auto is_left = [&](const ChildRecord& child) {
    return child.standing == Standing::Published || observed_.look(child.key(now.id.namespace_)).present();
  };
  for (const Identity& referred : now.references) {
    if (absence.in_source != SourceState::Refused && !before.removing()) dependants_[referred].one_just_left = true;
    if (now.decommission.removed()) continue;
    const bool remains = !now.decommission.removing() || std::ranges::any_of(now.children, is_left);
    count(referred, now.id, remains ? Dependants::Remain : Dependants::Unknown);
  }
}

const DependantsView& Relations::dependants_of(const Identity& id) const {
  static const DependantsView none;
  const auto found = dependants_.find(id);
  return found == dependants_.end() ? none : found->second;
}

void Relations::enter(const Decision& decision, const Report& report) {
  const Record& record = decision.record;
  const RequestStatus& status = report.status;
  if (dependants_.contains(record.id)) {
    const std::string& noun = find_kind(record.id.kind)->noun;
    const bool armed = record.decommission.armed();
    const std::string awaited =
        armed ? "disarmed" : std::format("Ready; it is {} ({})", to_string(status.phase), status.reason);
    referred_[record.id] = {record.id,
                            Gate::following(noun + " open", report.serving && !armed,
                                            {std::format("the {} {} to be {}", noun, record.id.name, awaited)}),
                            record.memory, !armed && status.phase != Phase::Removing && status.phase != Phase::Removed};
  }
  if (record.parent && status.unseen) unseen_.insert(*record.parent);
  if (record.parent && status.phase != Phase::Ready)
    obstacles_[*record.parent].push_back(
        {status.phase == Phase::Degraded, status.reason, record.id.name + ": " + status.message});
}

std::vector<Referred> Relations::referred_by(const Candidate& candidate) const {
  std::vector<Referred> all;
  for (const Identity& id : candidate.references) {
    const std::string& noun = find_kind(id.kind)->noun;
    if (const auto found = referred_.find(id); found != referred_.end())
      all.push_back(found->second);
    else
      all.push_back({id, Gate::following(noun + " open", false,
                                         {std::format("a {} request named {} to be accepted in the namespace {}", noun,
                                                      id.name, id.namespace_)})});
  }
  return all;
}

std::vector<Rendering::Obstacle> Relations::obstacles_of(const Identity& parent) const {
  const auto found = obstacles_.find(parent);
  return found == obstacles_.end() ? std::vector<Rendering::Obstacle>() : found->second;
}

}  // namespace stackvend
