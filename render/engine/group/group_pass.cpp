#include "render/engine/group/group_pass.hpp"

#include <algorithm>
#include <deque>

#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/base/vectors.hpp"
#include "render/engine/admission/absences.hpp"
#include "render/engine/admission/intake.hpp"
#include "render/engine/admission/named_secrets.hpp"
#include "render/engine/admission/ownership.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/decide/recovery.hpp"
#include "render/engine/group/journal.hpp"
#include "render/engine/group/linking.hpp"
#include "render/engine/group/relations.hpp"
#include "render/engine/group/token_terms.hpp"
#include "render/engine/group/watched.hpp"
#include "render/engine/incremental/stored_records.hpp"
#include "render/engine/status/guidance.hpp"
#include "render/engine/status/report.hpp"
#include "render/lifecycle/withdrawal.hpp"

namespace stackvend {
namespace {

// What a run over a group found out too late to act on. The group is then decided again, knowing it from the start.
struct Hindsight {
  std::map<Identity, Diagnostic> defects;
  LateRefusals late_refusals;
  std::map<Identity, FixedEditsOfRequest> fixed_edits;

  std::size_t size() const {
    std::size_t all = defects.size() + late_refusals.size();
    for (const auto& [id, edits] : fixed_edits) all += edits.size();
    return all;
  }
};

// The steps of a pass, in the order that lets each use what the ones before decided.
class Pass {
 public:
  Pass(const PassInput& input, const GroupInput& group, const Policy& policy, Output& output, GroupResult& notes,
       Hindsight& hindsight)
      : input_(input),
        source_(group.source),
        hindsight_(hindsight),
        own_(group.own),
        ledger_(group.all),
        group_(group),
        policy_(policy),
        notes_(notes),
        context_{input, policy, output},
        journal_(group.own, output),
        pacer_(context_, group.all, group.turns.rollout, notes.pacing),
        intake_(take_in(group.source, group.all, policy, input.settings)) {}

  PassResult run() {
    Absences absences = admit();
    link(absences);
    // Removals come before ownership, so that one commit can hand a team or a child to a new request.
    decide_absent(absences);
    const Ownership ownership = assign_owners();
    line_up_tokens(absences);
    decide_present(ownership);
    note_late_refusals(absences);
    for (const auto& folder : source_.folders) group_.names.match(*folder, notes_.matches);
    for (const auto& [id, candidate] : intake_.candidates) group_.names.match_namespace(id.namespace_, notes_.matches);
    journal_.enter(intake_.unplaced);
    if (const std::optional<Time> due = pacer_.wake_at()) journal_.wake_at(*due);
    return journal_.close(std::move(absences.holds));
  }

 private:
  Absences admit() {
    set_aside_broken();
    admit_all(intake_, ledger_, group_.stacks, policy_, input_);
    mention_doubtful(intake_, ledger_, hindsight_.late_refusals);
    Absences absences = explain_absences(intake_, source_, own_, policy_);
    limit_needed_ = absences.limit_needed;
    pacer_.freeze(intake_, absences);
    for (const auto& [id, candidate] : intake_.candidates) {
      if (!candidate.refused()) admitted_.insert(id);
      relations_.count_as_dependant(candidate);
    }
    return absences;
  }

  void link(const Absences& absences) {
    link_candidates(intake_, input_.settings, notes_);
    link_removals(intake_, absences, policy_, notes_.links);
    for (const std::string& name : intake_.limited_namespaces) notes_.links.push_back(link_of_stack_limit(name));
    if (!intake_.limited_namespaces.empty()) notes_.depends_on_commits = true;
    for (const auto& [id, record] : ledger_.records) link_record(*record, notes_.links);
  }

  // Each before those that it refers to, whose removal waits for it.
  void decide_absent(const Absences& absences) {
    std::multimap<int, const Absence*, std::greater<>> by_depth;
    for (const auto& [id, absence] : absences.requests) {
      const Kind* kind = find_kind(id.kind);
      by_depth.emplace(kind ? kind->depth : std::numeric_limits<int>::max(), &absence);
    }
    for (const auto& [depth, absence] : by_depth) guarded(absence->record->id, [&] { decide(*absence); });
  }

  Ownership assign_owners() {
    for (const auto& [id, record] : ledger_.records)
      if ((!own_.find(id) || record->damaged) && !intake_.candidates.contains(id)) absent_.push_back(record.get());
    Ownership ownership(intake_.candidates, absent_);
    readmit_dependants(intake_, ledger_, policy_, input_);
    if (std::ranges::any_of(intake_.candidates, [](const auto& entry) { return entry.second.refused(); }))
      link_candidates(intake_, input_.settings, notes_);
    return ownership;
  }

  // Each after those that it refers to, so that a commit that arms a stack and adds a dependant publishes none of that.
  void decide_present(const Ownership& ownership) {
    for (Candidate* candidate : intake_.in_order())
      if (input_.settings.serves(candidate->id.namespace_))
        guarded(candidate->id, [&] { decide(*candidate, ownership); });
  }
  // A defect holds that request alone.
  void guarded(const Identity& id, const std::function<void()>& step) {
    leave_if_stopped(input_.stop);
    const std::optional<std::string> defect = defect_in(step);
    if (!defect) return;
    const Record* record = own_.find(id);
    const Location where{record ? record_path(id) : intake_.candidates.at(id).path};
    if (!hindsight_.defects.emplace(id, internal_error(where, *defect)).second && is_broken(id))
      throw std::runtime_error(to_string(id) + " cannot even be held: " + *defect);
  }

  bool is_broken(const Identity& id) const { return broken_.contains(id); }

  void set_aside_broken() {
    broken_ = hindsight_.defects;
    for (const auto& [id, record] : own_.records) {
      if (!record->damaged) continue;
      const Diagnostic cause = damaged_record(*record);
      broken_.emplace(id, cause);
      // It may be a dependant of any stack.
      intake_.unreadable.emplace(record->path, cause);
      if (intake_.candidates.contains(id)) continue;
      journal_.enter(Diagnostics{cause});
      if (!id.kind.empty()) journal_.enter(report_unrecorded(id, record->path, cause).status);
    }
    for (const auto& [id, cause] : broken_)
      if (const auto found = intake_.candidates.find(id); found != intake_.candidates.end())
        set_aside_as_broken(found->second, cause);
  }

  // Owners are assigned after the removals, and a refusal that it brings can show that one of those was a slip.
  void note_late_refusals(const Absences& absences) {
    const bool any_started =
        std::ranges::any_of(absences.requests, [](const auto& entry) { return starts_removal(entry.second); });
    for (const Identity& id : admitted_) {
      const Candidate& candidate = intake_.candidates.at(id);
      if (!candidate.refused()) continue;
      notes_.links.push_back(kRemovals);
      if (any_started) hindsight_.late_refusals.emplace(id, *first_error(candidate.findings.all()));
    }
  }

  void line_up_tokens(const Record& record, bool held, const TokenRotation& rotation) {
    for (TokenInLine& token : tokens_in_line(record, input_.observed)) {
      // It cannot end until the request is accepted again, and must not keep the others waiting.
      if (held && token.handing_over && !has_leaked(token, rotation)) continue;
      if (token.due > input_.now) journal_.wake_at(token.due);
      if (wants_turn(token, rotation, input_.now)) notes_.tokens.push_back(std::move(token));
    }
  }

  void line_up_tokens(const Absences& absences) {
    const TokenRotation rotation = rotation_under(policy_);
    for (const auto& [id, record] : own_.records) {
      const auto candidate = intake_.candidates.find(id);
      const bool present = candidate != intake_.candidates.end();
      if (is_broken(id) || record->decommission.removed() || (present && candidate->second.broken)) continue;
      if (!present && absences.requests.at(id).in_source == SourceState::Removed) continue;
      guarded(id, [&] { line_up_tokens(*record, !present || candidate->second.refused(), rotation); });
    }
  }

  HoldTerms terms_while_held(const Identity& id) const {
    HoldTerms terms{token_terms_.of(id), pacer_.is_frozen(id)};
    terms.tokens.held = true;
    return terms;
  }

  // Empty unless the request's objects were lost with a cluster.
  std::optional<Record> recover(const Record* published, const Diagnostics& found) {
    if (!published || is_broken(published->id)) return std::nullopt;
    std::optional<Decision> decision = decide_recovery(context_, find_kind(published->id.kind), *published);
    if (!decision) return std::nullopt;
    Report report = report_recovery(*decision, input_.observed);
    report.status.diagnostics = found;
    enter(*decision, std::move(report), SourceState::Accepted);
    return std::move(decision->record);
  }

  void decide(Absence absence) {
    const Record& record = *absence.record;
    if (std::optional<Record> recovered = recover(&record, {})) return leave_absent(absence, std::move(*recovered));
    if (is_broken(record.id)) absence = {&record, SourceState::Refused, broken_.at(record.id)};
    const Kind* kind = is_broken(record.id) ? nullptr : find_kind(record.id.kind);
    // A request that cannot be read does not show Delete.
    const bool shows_intent = kind && absence.in_source != SourceState::Refused;
    const Review review =
        shows_intent ? review_of(*kind, record.id, record.uid, record.spec, &record, policy_, input_.now) : Review();
    Decision decision = decide_unrendered(context_, kind, record, absence.in_source, review,
                                          relations_.dependants_of(record.id), terms_while_held(record.id));
    Report report =
        report_unrendered(decision, absence.in_source, absence.cause ? &*absence.cause : nullptr, input_.observed);
    if (absence.cause)
      report.status.diagnostics = {*absence.cause};
    else
      report.status.diagnostics = review_mistakes(&record, decision, {record.path});
    if (kind && kind->lingering && starts_removal(absence))
      for (const Lingering& each : kind->lingering({kind->spec, record.spec}))
        if (each.is_active) report.status.diagnostics.push_back(each.warning({record.path}));
    if (const Record* stack = ledger_.find(record.stack_id()); stack && stack->decommission.stage == Stage::Deleted) {
      std::erase_if(report.status.left_behind, std::not_fn(outlives_stack));
      report.status.details.shown.erase(kRemainingAccess);
    }
    enter(decision, std::move(report), absence.in_source,
          absence.cause && absence.cause->code == "RemovalLimit" ? limit_needed_ : 0);
    leave_absent(absence, std::move(decision.record));
  }

  void leave_absent(const Absence& absence, Record now) {
    relations_.count_as_dependant(absence, now);
    absent_.push_back(&absent_records_.emplace_back(std::move(now)));
  }

  void decide(Candidate& candidate, const Ownership& ownership) {
    if (recover(own_.find(candidate.id), candidate.findings.all())) return;
    if (!candidate.refused()) {
      Rendering::Result rendered = render(candidate, ownership);
      if (const auto edits = hindsight_.fixed_edits.find(candidate.id); edits != hindsight_.fixed_edits.end())
        divert_fixed_edits(edits->second, candidate, rendered);
      if (!candidate.refused()) {
        Pacer::Verdict pace = pacer_.judge(candidate, rendered, relations_.dependants_of(candidate.id));
        if (!pace.fixed_edits.empty()) hindsight_.fixed_edits[candidate.id].merge(pace.fixed_edits);
        return pace.wait ? postpone(candidate, rendered, *pace.wait) : accept(candidate, rendered, pace.state);
      }
    }
    const Diagnostics& found = candidate.findings.all();
    const Diagnostic& cause = candidate.findings.failed() ? *first_error(found) : policy_.diagnostics().front();
    const Record* published = ledger_.find(candidate.id);
    if (!published || published->damaged) {
      Report report = report_unrecorded(candidate.id, candidate.path, cause);
      report.status.details.shown = candidate.details;
      report.status.diagnostics = found;
      return journal_.enter(std::move(report.status));
    }
    const Decision decision =
        decide_unrendered(context_, candidate.broken ? nullptr : candidate.kind, *published, SourceState::Refused,
                          candidate.review, relations_.dependants_of(candidate.id), terms_while_held(candidate.id));
    Report report = report_unrendered(decision, SourceState::Refused, &cause, input_.observed);
    report.status.path = candidate.path;
    report.status.details.shown.update(candidate.details);
    report.status.diagnostics = found;
    enter(decision, std::move(report), SourceState::Refused);
  }

  std::vector<const Memory*> neighbours_of(const Candidate& candidate) const {
    std::vector<const Memory*> memories;
    for (const auto& [id, record] : ledger_.records)
      if (record->stack_id() == candidate.stack_id() &&
          (!candidate.record || id != candidate.id || record->uid != candidate.uid))
        memories.push_back(&record->memory);
    return memories;
  }

  Rendering::Result render(Candidate& candidate, const Ownership& ownership) const {
    // A request that gets a new UID must not build on IDs of objects that its removal may have deleted.
    std::optional<Record> forgetful;
    if (candidate.record && candidate.record->uid != candidate.uid) forgetful.emplace(*candidate.record).memory = {};
    const std::size_t same_kind = relations_.dependants_of(candidate.stack_id()).kinds.count(candidate.id.kind);
    const Surroundings surroundings{
        .id = candidate.id,
        .record = forgetful ? &*forgetful : candidate.record,
        .observed = input_.observed,
        .now = input_.now,
        .references = relations_.referred_by(candidate),
        .owner_of =
            [&](const ObjectKey& key) {
              notes_.links.push_back(link_of(key));
              return ownership.owner_of(key);
            },
        .siblings = std::max<std::size_t>(same_kind, 1) - 1,
        .tokens = token_terms_.of(candidate),
        .hold = guard_organization_secrets(candidate, policy_, input_.observed),
        .published_manifest =
            [&](const ChildRecord& child) {
              return context_.output.find_manifest(manifest_path(*candidate.record, child)).value_or(Json::object());
            },
        .neighbours = [&] { return neighbours_of(candidate); }};
    Rendering rendering(surroundings, candidate.findings, Rendering::Purpose::Manifests);
    rendering.details().shown = candidate.details;
    candidate.request(rendering);
    for (const auto& [name, field] : candidate.named_secrets)
      rendering.claim({secret_claim(candidate.id.namespace_, name).what, true});
    for (Rendering::Obstacle& obstacle : relations_.obstacles_of(candidate.id))
      rendering.not_ready(std::move(obstacle));
    return rendering.take();
  }

  void postpone(const Candidate& candidate, const Rendering::Result& rendered, const Diagnostic& wait) {
    std::optional<Decision> decision;
    if (const Record* published = ledger_.find(candidate.id)) {
      Record held = *published;
      // The policy that it waits for may be the first to have tokens handed over.
      for (const auto& [name, state] : rendered.memory.tokens())
        if (candidate.record && !held.memory.token(name)) held.memory.set_token(state);
      decision = decide_unrendered(context_, candidate.kind, held, SourceState::Refused, candidate.review,
                                   relations_.dependants_of(candidate.id), {token_terms_.of(candidate.id)});
    }
    Report report = report_postponed(candidate, decision ? &*decision : nullptr, rendered, wait, input_.observed);
    report.status.diagnostics = candidate.findings.all();
    report.status.diagnostics.push_back(wait);
    journal_.observe(rendered.also_observed);
    if (rendered.wake_at) journal_.wake_at(*rendered.wake_at);
    if (!decision) return journal_.enter(std::move(report.status));
    pacer_.follow_soak(*decision, report.status);
    enter(*decision, std::move(report), SourceState::Refused);
  }

  void accept(Candidate& candidate, Rendering::Result& rendered, const RolloutState& rollout) {
    const Record* published = ledger_.find(candidate.id);
    Decision decision =
        decide_accepted(context_, candidate, published, rendered, relations_.dependants_of(candidate.id));
    if (!decision.fixed_edits.empty()) hindsight_.fixed_edits[candidate.id].merge(decision.fixed_edits);
    if (!decision.printed.empty())
      notes_.printed.push_back({{rank_of(*candidate.kind), candidate.id}, std::move(decision.printed)});
    Report report = report_accepted(decision, rendered, input_.observed);
    report.status.unseen |= report.status.reason == "ClusterUnknown" && relations_.has_unseen_member(candidate.id);
    decision.record.rollout = rollout;
    pacer_.follow_soak(decision, report.status);
    for (const auto& [code, field, message, remedy] : rendered.violations)
      candidate.findings.error(code, field, message, remedy);
    report.status.diagnostics = candidate.findings.all();
    if (const Diagnostic* violation = first_error(report.status.diagnostics)) mark_refused(report.status, *violation);
    for (Diagnostic& mistake :
         review_mistakes(published, decision, candidate.document->root.locate("spec.lifecycle.externalResources")))
      report.status.diagnostics.push_back(std::move(mistake));
    journal_.observe(rendered.also_observed);
    if (rendered.wake_at) journal_.wake_at(*rendered.wake_at);
    enter(decision, std::move(report), SourceState::Accepted);
  }

  const Candidate* accepted_parent(const Record& record) const {
    const auto found = record.parent ? intake_.candidates.find(*record.parent) : intake_.candidates.end();
    return found == intake_.candidates.end() || found->second.refused() ? nullptr : &found->second;
  }

  void enter(const Decision& decision, Report report, SourceState in_source, std::size_t limit_needed = 0) {
    const Record& record = decision.record;
    const Record* before = own_.find(record.id);
    std::erase_if(report.status.left_behind, [&](const LeftBehind& left) { return left.expired(input_.now); });
    describe_decommission(decision,
                          {policy_, input_.settings.api_group, in_source, accepted_parent(record), limit_needed},
                          report.status);
    if (input_.unpushed) mark_unpushed(report.status, decision, before);
    relations_.enter(decision, report);
    if (!before || *before != record) link_record(record, notes_.links);
    for (const LeftBehind& left : report.status.left_behind)
      if (left.until) journal_.wake_at(*left.until);
    if (input_.settings.serves(record.id.namespace_))
      journal_.enter(group_.names.match(record, input_.output != nullptr, notes_.matches));
    journal_.enter(decision);
    journal_.enter(std::move(report.status));
  }

  const PassInput& input_;
  const Source& source_;
  Hindsight& hindsight_;
  const Ledger& own_;
  const Ledger& ledger_;  // with the records of other shards
  const GroupInput& group_;
  const Policy& policy_;
  GroupResult& notes_;
  PassContext context_;
  Journal journal_;
  Pacer pacer_;
  Intake intake_;
  std::map<Identity, Diagnostic> broken_;
  Relations relations_{input_.observed};
  std::set<Identity> admitted_;  // before ownership and rendering, which can refuse more
  std::size_t limit_needed_ = 0;
  GroupTokenTerms token_terms_{policy_, group_.turns.tokens, own_};
  std::deque<Record> absent_records_;
  std::vector<const Record*> absent_;
};

}  // namespace

GroupResult decide_group(const PassInput& input, const Policy& policy, const GroupInput& group) {
  GroupResult result;
  const Watched observed(input.observed, result.looked_at);
  const PassInput watched{.source = input.source,
                          .source_commit = input.source_commit,
                          .output = input.output,
                          .output_commit = input.output_commit,
                          .settings = input.settings,
                          .observed = observed,
                          .now = input.now,
                          .print_child = input.print_child,
                          .stop = input.stop,
                          .unpaced = input.unpaced,
                          .unpushed = input.unpushed};
  Hindsight hindsight;
  for (std::optional<std::size_t> known; known != hindsight.size();) {
    known = hindsight.size();
    Output output(input.output);
    result.printed.clear();
    result.tokens.clear();
    result.pacing = {};
    result.matches.clear();
    result.decided = Pass(watched, group, policy, output, result, hindsight).run();
  }
  result.changes_nothing = result.decided.changes.empty() && result.decided.events.empty();
  for (const RequestStatus& status : result.decided.requests) result.requests.push_back(status.id);
  if (input.set_aside)
    result.decided.receipts = {input.set_aside(std::exchange(result.decided.changes, {}),
                                               std::exchange(result.decided.requests, {}), group.own)};
  sort_unique(result.links);
  sort_unique(result.matches);
  sort_unique(result.looked_at);
  return result;
}

}  // namespace stackvend
