#include "render/engine/group/linking.hpp"

#include "render/base/vectors.hpp"
#include "render/lifecycle/withdrawal.hpp"

namespace stackvend {

void link_candidates(const Intake& intake, const RenderSettings& settings, GroupResult& notes) {
  for (const auto& [id, candidate] : intake.candidates) {
    notes.links.push_back(link_of(id));
    for (const Identity& referred : candidate.references) notes.links.push_back(link_of(referred));
    for (const Claim& claim : candidate.claims) notes.links.push_back(link_of(claim));
    if (!settings.serves(id.namespace_)) notes.foreign_namespaces.insert(id.namespace_);
    if (!candidate.record || candidate.record->uid != candidate.uid) notes.depends_on_commits = true;
  }
}

void link_record(const Record& record, Links& links) {
  append(links, links_of(record));
  for (const Claim& claim : record.claims) links.push_back(link_of(claim));
  for (const ChildRecord& child : record.children) links.push_back(link_of(child.key(record.id.namespace_)));
}

void link_removals(const Intake& intake, const Absences& absences, const Policy& policy, Links& links) {
  if (!intake.unreadable.empty() || !intake.mentions.empty()) links.push_back(kRemovals);
  for (const auto& [id, candidate] : intake.candidates)
    if (candidate.starts_revocation()) links.push_back(kRemovals);
  for (const auto& [id, absence] : absences.requests) {
    if (absence.record->decommission.removed()) continue;
    links.insert(links.end(), {kRemovals, link_of_name(id.kind, id.name)});
    if (removal_deletes(*absence.record, policy))
      links.insert(links.end(), {link_of_path(absence.record->source_folder()), link_of_path(absence.record->path)});
  }
}

}  // namespace stackvend
