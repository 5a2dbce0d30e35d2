#include "render/engine/admission/intake.hpp"

#include <format>

#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/engine/admission/named_secrets.hpp"
#include "render/engine/admission/ownership.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/pacing/sections.hpp"
#include "render/input/fields/validate.hpp"
#include "render/lifecycle/access.hpp"
#include "render/lifecycle/protection.hpp"

namespace stackvend {
namespace {

// No author can choose it, since it depends on the commit that holds the request, and a name used again gets another.
std::string uid_of(const Candidate& candidate, const PassInput& input) {
  if (!input.output) return "";
  if (candidate.record && !candidate.record->decommission.withdrew) return candidate.record->uid;
  const std::string hash =
      sha256_hex(to_string(candidate.id) + "\n" + input.source_commit + "\n" + input.output_commit);
  return std::format("{}-{}-{}-{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(12, 4), hash.substr(16, 4),
                     hash.substr(20, 12));
}

void check_immutable_fields(Candidate& candidate) {
  for (const auto& [field, accepted] :
       forbidden_changes(candidate.record->spec, candidate.spec, candidate.kind->spec, "spec")) {
    const std::string was = accepted.is_string() ? in_quotes(accepted.get<std::string>()) : accepted.dump();
    candidate.findings.error(
        "Immutable", field,
        accepted.is_null() ? "cannot be added to an accepted request" : "cannot change; it was accepted as " + was,
        "Put it back as it was. Another value takes a new request, with another name.");
  }
}

void check_demands(Candidate& candidate) {
  const Field& declared = candidate.kind->spec;
  for (const UnmetDemand& unmet : unmet_demands(candidate.spec, declared, "spec")) {
    const auto is_the_same = [&](const UnmetDemand& other) {
      return other.declared == unmet.declared && other.value == unmet.value;
    };
    if (candidate.record && std::ranges::any_of(unmet_demands(candidate.record->spec, declared, "spec"), is_the_same))
      candidate.findings.warn(kProviderRejects, unmet.field, unmet.complaint,
                              "It was accepted before, and cannot work in Grafana Cloud.");
    else
      candidate.findings.error(kProviderRejects, unmet.field, unmet.complaint,
                               "Correct it: it cannot work in Grafana Cloud.");
  }
}

// For a field outside any list.
bool is_as_accepted(const Candidate& candidate, std::string field) {
  std::ranges::replace(field, '.', '/');
  const std::string pointer = field.substr(std::string_view("spec").size());
  return candidate.record && value_at(candidate.record->spec, pointer) == value_at(candidate.spec, pointer);
}

void check_child_name(const Child& child, Findings& findings) {
  static const Field rule = field::object_name("", "");
  if (child.name.size() > static_cast<std::size_t>(*rule.most) || !matches(child.name, rule.pattern))
    findings.error(
        "InvalidChildName", "metadata.name",
        "would give a " + child.type->kind + " the name " + in_quotes(child.name) + ", which Kubernetes rejects",
        "Use a shorter name: with its suffix it may have 253 characters.");
}

void learn_claims(Candidate& candidate, const PassInput& input) {
  const Observation nothing;
  Surroundings blind{.id = candidate.id,
                     .record = candidate.record,
                     .observed = nothing,
                     .now = input.now,
                     .owner_of = [](const ObjectKey&) { return std::nullopt; }};
  for (const Identity& id : candidate.references) blind.references.push_back({id});
  Findings unused(*candidate.document);
  Rendering rendering(blind, unused, Rendering::Purpose::Claims);
  candidate.request(rendering);
  Rendering::Result rendered = rendering.take();
  candidate.claims = std::move(rendered.claims);
  candidate.implied = std::move(rendered.implied);
  candidate.claims.insert(candidate.implied.begin(), candidate.implied.end());
  for (const Rendering::Wanted& wanted : rendered.wanted) {
    const Child& child = wanted.child;
    check_child_name(child, candidate.findings);
    if (!candidate.claims.insert(child_claim(child.key(candidate.id.namespace_))).second)
      candidate.findings.error("AlreadyOwned", "spec", "two parts of this request would both be " + name_of(child),
                               "Rename one of them.");
  }
}

std::vector<const ChildRecord*> unwanted_children(const Candidate& candidate) {
  std::vector<const ChildRecord*> unwanted;
  for (const ChildRecord& child : candidate.record->children)
    if (child.standing == Standing::Published &&
        !candidate.claims.contains(child_claim(child.key(candidate.id.namespace_))))
      unwanted.push_back(&child);
  return unwanted;
}

void warn_of_lingering(const Kind& kind, const Spec& accepted, const Spec& spec, Findings& findings) {
  if (!kind.lingering || accepted == spec) return;
  const std::vector<Lingering> now = kind.lingering(spec);
  for (const Lingering& each : kind.lingering(accepted))
    if (each.is_active && std::ranges::count(now, each.what, &Lingering::what) == 0)
      findings.add(each.warning(findings.locate("spec")));
}

class Judge {
 public:
  Judge(Intake& intake, const Ledger& ledger, const Policy& policy, const PassInput& input)
      : intake_(intake), ledger_(ledger), policy_(policy), input_(input) {}

  void admit(Candidate& candidate) const {
    leave_if_stopped(input_.stop);
    if (candidate.broken) return;
    if (const auto defect = defect_in([&] { judge(candidate); }))
      set_aside_as_broken(candidate, internal_error(candidate.document->root.position.location(), *defect));
  }

  void judge(Candidate& candidate) const {
    const Record* record = candidate.record;
    candidate.uid = uid_of(candidate, input_);
    candidate.review =
        review_of(*candidate.kind, candidate.id, candidate.uid, candidate.spec, record, policy_, input_.now);
    if (record) check_immutable_fields(candidate);
    check_demands(candidate);
    if (!policy_.usable()) return;
    check_tenant_rules(candidate, policy_);
    check_named_secrets(candidate, policy_);
    policy_.value(freeze_section(), candidate.findings, "spec");
    policy_.value(rollout_section(), candidate.findings, "spec");
    const bool revokes = candidate.kind->access &&
                         policy_.value(access_removal_section(), candidate.findings, "spec") == AccessRemoval::Revoke;
    const bool may_delete =
        record && (candidate.review.complete() ||
                   (record->decommission.epoch > 0 && (record->decommission.protection != Protection::Retain ||
                                                       unapplied_protection(*record, input_.observed))));
    const Field& declared = candidate.kind->spec;
    const Node* metadata = candidate.document->root.find("metadata");
    Admission in{.id = candidate.id,
                 .spec = {declared, candidate.spec},
                 .record = record,
                 .accepted = record ? std::optional<Spec>({declared, record->spec}) : std::nullopt,
                 .policy = policy_,
                 .findings = candidate.findings,
                 .details = candidate.details,
                 .may_delete = may_delete,
                 .is_new = input_.output && !record,
                 .labels = metadata ? metadata->find("labels") : nullptr};
    for (const Identity& id : candidate.references) in.referents.push_back(referent(id));
    candidate.request = candidate.kind->admit(in);
    candidate.findings.escalate(kPolicyRejected,
                                [&](const std::string& field) { return is_as_accepted(candidate, field); });
    if (candidate.refused()) return;
    learn_claims(candidate, input_);
    claim_named_secrets(candidate, policy_);
    if (in.accepted) warn_of_lingering(*candidate.kind, *in.accepted, in.spec, candidate.findings);
    if (revokes && record) candidate.revoked = unwanted_children(candidate);
  }

 private:
  Referent referent(const Identity& id) const {
    const Field& declared = find_kind(id.kind)->spec;
    Referent known{id};
    if (const Record* record = ledger_.find(id); record && !record->decommission.removed())
      known.spec.emplace(declared, record->spec);
    if (const auto found = intake_.candidates.find(id); found != intake_.candidates.end()) {
      known.findings = &found->second.findings;
      if (!found->second.refused()) known.spec.emplace(declared, found->second.spec);
    }
    return known;
  }

  Intake& intake_;
  const Ledger& ledger_;
  const Policy& policy_;
  const PassInput& input_;
};

}  // namespace

void set_aside_as_broken(Candidate& candidate, const Diagnostic& cause) {
  candidate.broken = true;
  candidate.review = {};
  candidate.findings.adopt(cause);
}

void admit_all(Intake& intake, const Ledger& ledger, const StackCounts& stacks, const Policy& policy,
               const PassInput& input) {
  const Judge judge(intake, ledger, policy, input);
  for (Candidate* candidate : intake.in_order()) judge.admit(*candidate);
  spread_refusals(intake.candidates);
  intake.limited_namespaces = apply_stack_limits(intake.candidates, stacks, policy);
  spread_refusals(intake.candidates);
  for (const auto& [id, candidate] : intake.candidates)
    if (candidate.findings.failed() && !candidate.parent)
      intake.mention(*candidate.document, {id.kind, *first_error(candidate.findings.all())});
}

void readmit_dependants(Intake& intake, const Ledger& ledger, const Policy& policy, const PassInput& input) {
  const Judge judge(intake, ledger, policy, input);
  const auto is_refused = [&](const Identity& id) {
    const auto found = intake.candidates.find(id);
    return found != intake.candidates.end() && found->second.refused();
  };
  for (Candidate* candidate : intake.in_order())
    if (!candidate->refused() && std::ranges::any_of(candidate->references, is_refused)) judge.admit(*candidate);
}

}  // namespace stackvend
