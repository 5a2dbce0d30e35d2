#include "render/engine/admission/absences.hpp"

namespace stackvend {
namespace {

bool stack_exists(const Candidate& dependant, const Intake& intake, const Ledger& ledger, const LateRefusals& late) {
  const Identity id = dependant.stack_id();
  if (const Record* record = ledger.find(id); record && !record->decommission.removed()) return true;
  const auto stack = intake.candidates.find(id);
  return stack != intake.candidates.end() && !stack->second.refused() && !late.contains(id);
}

Diagnostic waits_in_vain(const Candidate& dependant) {
  return {.where = dependant.document->root.locate("spec.stackRef.name"),
          .code = "NoSuchStack",
          .field = "spec.stackRef.name",
          .message = to_string(dependant.id) + " has the same name, and waits for a stack " + dependant.stack +
                     " that its namespace does not have",
          .remedy = "Correct its namespace or its stackRef, or remove it."};
}

// A warning, as a request may be merged before its stack.
void warn_of_missing_stack(Candidate& dependant, const Intake& intake) {
  if (intake.candidates.contains(dependant.stack_id())) return;
  std::string remedy = "Correct the name. If that stack is yet to be requested, this waits for it.";
  for (const auto& [id, other] : intake.candidates)
    if (id.kind == kStackKind && id.name == dependant.stack)
      remedy = "That stack is in the namespace " + id.namespace_ + ". Give this request the same metadata.namespace.";
  dependant.findings.warn("NoSuchStack", "spec.stackRef.name",
                          "the namespace " + dependant.id.namespace_ + " has no stack " + dependant.stack, remedy);
}

std::optional<Diagnostic> find_lookalike(const Record& gone, Intake& intake) {
  std::optional<Diagnostic> sign;
  for (auto& [id, newcomer] : intake.candidates) {
    if (newcomer.record) continue;
    const bool same_file = newcomer.path == gone.path;
    const bool same_stack = !gone.stack.empty() && newcomer.stack == gone.stack;
    if (id.kind == gone.id.kind && (same_file || same_stack)) {
      if (!newcomer.findings.failed())
        newcomer.findings.error(
            "LooksRenamed", id.name == gone.id.name ? "metadata.namespace" : "metadata.name",
            "this takes the place of " + to_string(gone.id) + ", whose removal would delete what it made in Grafana",
            "Put the name and namespace back. To replace it, remove it first, and add this one in a later change.");
    } else if (!same_file || !newcomer.findings.failed()) {
      continue;
    }
    if (!sign) sign = *first_error(newcomer.findings.all());
  }
  return sign;
}

std::optional<Diagnostic> find_leftover(const Record& gone, const Folder& folder) {
  const auto leftover = [](Location where, const char* code, const std::string& message, const char* remedy) {
    return Diagnostic{.where = std::move(where), .code = code, .message = message, .remedy = remedy};
  };
  for (const std::string& file : folder.empty_files)
    if (file == gone.path || (gone.path == folder.kustomization && !file.starts_with(folder.path + "/")))
      return leftover({file}, "EmptiedFile", "this file is empty, and held " + to_string(gone.id),
                      "Put the request back. To remove it, delete the file.");
  for (const UnreadDocument& unread : folder.unread)
    if (unread.kind == gone.id.kind && unread.name == gone.id.name)
      return leftover(unread.where, "UnreadFile",
                      "this looks like " + to_string(gone.id) + ", in a file that is not read",
                      "List it in its directory's kustomization, or end its name in .yaml. To remove the request, "
                      "take the file out of enabled/.");
  return std::nullopt;
}

}  // namespace

void mention_doubtful(Intake& intake, const Ledger& ledger, const LateRefusals& late) {
  for (auto& [id, candidate] : intake.candidates) {
    if (candidate.parent || candidate.refused()) continue;
    const bool is_adrift = !candidate.stack.empty() && !stack_exists(candidate, intake, ledger, late);
    if (is_adrift) warn_of_missing_stack(candidate, intake);
    if (const auto refusal = late.find(id); refusal != late.end())
      intake.mention(*candidate.document, {id.kind, refusal->second, false});
    else if (is_adrift)
      intake.mention(*candidate.document, {id.kind, waits_in_vain(candidate), false});
  }
}

std::optional<Diagnostic> find_slip(const Record& gone, Intake& intake, const Source& source) {
  if (std::optional<Diagnostic> lookalike = find_lookalike(gone, intake)) return lookalike;
  if (const auto stranger = intake.strangers.find(gone.path); stranger != intake.strangers.end())
    return stranger->second;
  for (const auto& folder : source.folders)
    if (std::optional<Diagnostic> leftover = find_leftover(gone, *folder)) return leftover;
  return std::nullopt;
}

}  // namespace stackvend
