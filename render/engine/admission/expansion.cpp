#include "render/engine/admission/intake.hpp"

#include "render/input/fields/validate.hpp"

namespace stackvend {

std::vector<Candidate> expand(const Candidate& parent) {
  std::vector<Candidate> members;
  if (!parent.kind->expand || parent.findings.failed()) return members;
  const Position& position = parent.document->root.position;
  for (Expansion& expansion : parent.kind->expand(parent.id, {parent.kind->spec, parent.spec})) {
    const Kind* kind = find_kind(expansion.kind);
    Diagnostics errors;
    validate(node_from_json(expansion.name, position), field::object_name("", ""), "metadata.name", errors);
    Json spec = validate(node_from_json(expansion.spec, position), kind->spec, "spec", errors);
    Findings findings(*parent.document, std::move(expansion.fields));
    for (const Diagnostic& error : errors) findings.error(error.code, error.field, error.message, error.remedy);
    members.push_back({.kind = kind,
                       .id = {kind->name, parent.id.namespace_, expansion.name},
                       .folder = parent.folder,
                       .document = parent.document,
                       .path = parent.path,
                       .findings = std::move(findings),
                       .spec = std::move(spec),
                       .parent = parent.id});
  }
  return members;
}

bool spread_refusals(std::map<Identity, Candidate>& candidates) {
  bool spread = false;
  const auto pass_on = [&](const Candidate& from, Candidate& to, bool all) {
    for (const Diagnostic& diagnostic : from.findings.all()) {
      if (diagnostic.severity != Severity::Error || (!all && to.findings.failed())) continue;
      spread = spread || !to.findings.failed();
      to.findings.adopt(diagnostic);
    }
  };
  for (auto& [id, member] : candidates)
    if (member.parent) pass_on(member, candidates.at(*member.parent), true);
  for (auto& [id, member] : candidates)
    if (member.parent) pass_on(candidates.at(*member.parent), member, false);
  return spread;
}

}  // namespace stackvend
