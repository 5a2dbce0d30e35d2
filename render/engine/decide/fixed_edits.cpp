#include "render/engine/decide/fixed_edits.hpp"

#include "render/base/text.hpp"
#include "render/lifecycle/withdrawal.hpp"

namespace stackvend {
namespace {

void await_leaving(Rendering::Wanted& wanted, const std::string& detail) {
  wanted.spec.reset();
  wanted.gate =
      Gate::holding(kReplacedGate, false, Blocker::on("the earlier ", wanted.child, " to leave the cluster" + detail));
}

// The field of the request that was given this value.
std::string field_with(const Json& value, const Json& accepted, const Json& spec) {
  const Json before = accepted.flatten(), after = spec.flatten();
  for (const auto& [pointer, leaf] : after.items()) {
    if (leaf != value || before.value(pointer, Json()) == value) continue;
    std::string field = "spec";
    for (const std::string& step : split(pointer.substr(1), '/'))
      field += matches(step, "^[0-9]+$") ? "[" + step + "]" : "." + step;
    return field;
  }
  return "spec";
}

}  // namespace

void divert_fixed_edits(const FixedEditsOfRequest& edits, Candidate& candidate, Rendering::Result& rendered) {
  for (Rendering::Wanted& wanted : rendered.wanted) {
    const auto found = edits.find(name_of(wanted.child));
    if (found == edits.end()) continue;
    const auto& [name, edit] = *found;
    if (edit.replaces) {
      await_leaving(wanted, ", as " + edit.cause());
      continue;
    }
    const bool by_request = candidate.record && candidate.record->spec != candidate.spec;
    return candidate.findings.error(
        "FixedField", by_request ? field_with(edit.after, candidate.record->spec, candidate.spec) : "spec",
        std::string(by_request ? "" : "with the present policy, this ") + "would edit " + name + ", and " +
            edit.cause() + "; it was published as " + edit.before.dump(),
        "Undo the change. Or first remove what asks for that child, delete in Grafana what it leaves, and then add it "
        "anew.");
  }
}

void await_predecessors(const Record& record, const Observation& observed, Rendering::Result& rendered) {
  for (Rendering::Wanted& wanted : rendered.wanted) {
    const ChildRecord* before = wanted.spec ? record.child(*wanted.child.type, wanted.child.name) : nullptr;
    if (!before || before->standing != Standing::Withdrawn || observed.assumed()) continue;
    const Lookup seen = observed.look(before->key(record.id.namespace_));
    // One that may permit Delete comes back at once, since that is what disarms it.
    if (before->protection != Protection::Retain) continue;
    if (before->gate == kReplacedGate ||
        (seen.present() && differs_in_fixed_field(before->type, *wanted.spec, *seen.object)))
      await_leaving(wanted, seen.present() && seen.object->terminating ? held_by_finalizers(*seen.object) : "");
  }
}

}  // namespace stackvend
