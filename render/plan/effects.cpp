#include "render/plan/effects.hpp"

#include <algorithm>
#include <format>

#include "render/engine/admission/rules.hpp"
#include "render/engine/decide/decision.hpp"
#include "render/engine/decide/output.hpp"
#include "render/input/fields/validate.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/lifecycle/access.hpp"
#include "render/lifecycle/withdrawal.hpp"
#include "render/plan/differences.hpp"
#include "render/plan/rotations.hpp"

namespace stackvend {
namespace {

// What the comparison of every request of a group draws on.
struct Outcome {
  const PlanTerms& terms;
  const Changes& files;
  Output published;
  std::set<ObjectKey> rendered;  // by any request: a child that changes hands is not withdrawn
};

// One request's record before and after the pass, as effects.
class Comparison {
 public:
  Comparison(const Outcome& outcome, const RequestStatus& status, const Record* before, const Record& after,
             std::vector<PlannedChange>& changes)
      : outcome_(outcome), status_(status), before_(before), after_(after), changes_(changes) {}

  void run() {
    arming();
    held_while_armed();
    use_of_caps();
    rotations();
    // A request that a tighter policy has overtaken is refused, and still gets its new caps.
    const bool renders = std::ranges::count(status_.children, ChildState::Published, &ChildStatus::state) > 0;
    if ((status_.phase == Phase::Refused && !renders) || status_.reason == "RemovalHeld") return;
    if (status_.phase == Phase::Removing || status_.phase == Phase::Removed) return removal();
    dropped_children();
    replacements();
    updates();
    creations();
    gated_children();
  }

 private:
  void add(Effect effect, std::string summary, std::vector<std::string> details,
           std::vector<Difference> differences = {}) {
    changes_.push_back({effect,
                        {{status_.id, status_.path, after_.unit}},
                        std::move(summary),
                        std::move(details),
                        std::move(differences)});
  }

  bool is_new() const { return !before_ || before_->decommission.removed(); }
  bool spec_changed() const { return is_new() || before_->spec != after_.spec; }

  const ChildRecord* earlier(const ChildStatus& child) const {
    return before_ ? before_->child({.group = child.key.group, .kind = child.key.kind}, child.key.name) : nullptr;
  }

  bool was_published(const ChildStatus& child) const {
    const ChildRecord* record = earlier(child);
    return record && record->standing == Standing::Published;
  }

  void arming() {
    const Decommission was = before_ ? before_->decommission : Decommission();
    const Decommission& is = after_.decommission;
    const std::string& next = status_.decommission.next;
    if (was.protection == Protection::Retain && is.armed())
      add(Effect::Arm, "armed for deletion; nothing is deleted yet", {is.evidence, next});
    else if (was.protection != Protection::Retain && !was.removed() && is.protection == Protection::Retain)
      add(Effect::Disarm, std::format("disarmed at stage {}", to_string(was.stage)), {is.evidence});
    else if (status_.decommission.awaits_deadline && (spec_changed() || outcome_.terms.policy_may_differ))
      add(Effect::Arm, "authorized for deletion at its deadline", {next});
  }

  void use_of_caps() {
    const auto was = is_new() ? std::map<std::string, std::string>() : before_->memory.uses(),
               is = after_.memory.uses();
    if (!spec_changed() && was == is) return;
    std::vector<std::string> details;
    details.reserve(is.size());
    for (const auto& [what, figures] : is)
      details.push_back(what + ": " + (was.contains(what) ? was.at(what) : "none") + " before, " + figures + " after");
    if (!details.empty()) add(Effect::Use, "use of its caps and budget", std::move(details));
  }

  void rotations() {
    // A request that is held for a defect rotates nothing, and what it remembers of its tokens may be unreadable.
    if (is_new() || status_.reason == "Recovering" || status_.reason == "InternalError") return;
    auto [minted, revoked] =
        forecast_rotations(*before_, after_, outcome_.terms.rotation, outcome_.terms.policy_may_differ);
    if (!revoked.empty()) add(Effect::Destroy, "tokens that stop working", std::move(revoked));
    if (!minted.empty()) add(Effect::Rotate, "tokens that are replaced", std::move(minted));
  }

  // The access that comes into this state with the change, after `lead`.
  void add_access(std::vector<std::string>& lines, GrantState state, const std::string& lead) const {
    const Kind* kind = find_kind(after_.id.kind);
    if (!before_ || !kind || !kind->access || *before_ == after_) return;
    const auto grants = [&](const Record& record) {
      return describe_grants(record, kind->access(record.id, {kind->spec, record.spec}), state);
    };
    const std::vector<std::string> earlier = grants(*before_);
    for (const std::string& grant : grants(after_))
      if (std::ranges::count(earlier, grant) == 0) lines.push_back(lead + grant);
  }

  void held_while_armed() {
    std::vector<std::string> details;
    for (const Diagnostic& diagnostic : status_.diagnostics)
      if (diagnostic.code == "HeldWhileArmed")
        details.insert(details.end(), {diagnostic.field + ": " + diagnostic.message + ".", diagnostic.remedy});
    if (!details.empty()) add(Effect::HeldWhileArmed, "held as it is", std::move(details));
  }

  void removal() {
    if (is_new() || (before_->decommission.removing() && before_->revokes() == after_.revokes())) return;
    std::vector<const ChildRecord*> leaving;
    for (const ChildRecord& child : before_->children)
      if (child.standing == Standing::Published) leaving.push_back(&child);
    // The stage stays at ClaimsCleared when all that Review 3 lacks is a view of the cluster, which the daemon has.
    const Stage stage = after_.decommission.stage;
    if (stage == Stage::ClaimsCleared || stage == Stage::Deleting || stage == Stage::Deleted)
      deletion(leaving);
    else
      withdrawal(leaving, true);
  }

  void deletion(const std::vector<const ChildRecord*>& leaving) {
    std::vector<std::string> destroyed;
    std::set<LeftBehind> kept = before_->left_behind;
    for (const ChildRecord* child : leaving) {
      if (child->protection != Protection::Retain || child->deletion == Deletion::Always ||
          child->deletion == Deletion::InItsStep)
        destroyed.push_back("deletes " + (child->leaves.empty() ? name_of(*child) : child->leaves.what()));
      else
        kept.insert(child->leaves);
    }
    for (const LeftBehind& left : kept)
      if (outlives_stack(left)) destroyed.push_back("leaves " + left.text());
    add(Effect::Destroy, "Review 3: deleted for good, with everything in it", std::move(destroyed));
  }

  // Takes every wave at once, though the daemon waits for each to be gone.
  void withdrawal(const std::vector<const ChildRecord*>& leaving, bool whole_request) {
    std::vector<std::string> destroyed, left;
    for (const ChildRecord* child : leaving) {
      if (outcome_.rendered.contains(child->key(after_.id.namespace_))) continue;
      const ChildRecord* next = after_.child(child->type, child->name);
      const bool revokes = next && next->revoking;
      if (revokes && child->revoking) continue;
      if (child->deletion == Deletion::Always || revokes)
        destroyed.push_back("deletes " + name_of(*child));
      else if (!child->leaves.empty())
        left.push_back("leaves " + child->leaves.text());
      else if (!whole_request)
        withdrawn_.push_back("withdraws " + name_of(*child));
    }
    add_access(destroyed, GrantState::Revoking, "revokes: ");
    add_access(left, GrantState::Retained, "remains: ");
    if (!destroyed.empty()) add(Effect::Destroy, "children that are deleted with their objects", std::move(destroyed));
    if (whole_request && !(after_.revokes() && left.empty()))
      add(Effect::Orphan, "removed, and no longer managed", std::move(left));
    else if (!left.empty())
      add(Effect::Orphan, "children that are no longer managed", std::move(left));
  }

  void dropped_children() {
    std::vector<const ChildRecord*> leaving;
    for (const ChildStatus& child : status_.children)
      if (was_published(child) && child.state != ChildState::Published && !child.gated())
        leaving.push_back(earlier(child));
    withdrawal(leaving, false);
  }

  bool is_replaced(const ChildStatus& child) const { return child.gate == kReplacedGate && was_published(child); }

  void replacements() {
    for (const ChildStatus& child : status_.children) {
      if (!is_replaced(child)) continue;
      const bool deletes = earlier(child)->deletion == Deletion::Always;
      add(deletes ? Effect::Destroy : Effect::Update, "a child is replaced",
          {(deletes ? "deletes and makes anew " : "withdraws and publishes anew ") + name_of(child), child.detail()});
    }
  }

  void updates() {
    if (is_new()) return;
    std::vector<std::string> details = std::move(withdrawn_);
    if (before_->decommission.removing()) details.emplace_back("the request returns, and its removal stops");
    if (before_->path != after_.path) details.push_back("moves from " + before_->path + " to " + after_.path);
    std::vector<Difference> differences;
    add_differences(differences, "request", "spec", before_->spec, after_.spec);
    for (const ChildStatus& child : status_.children) {
      const auto file = outcome_.files.find(child.path);
      if (file == outcome_.files.end() || !file->second || !was_published(child)) continue;
      add_differences(differences, name_of(child), "",
                      outcome_.published.manifest(manifest_path(*before_, *earlier(child))),
                      parse_yaml(*file->second, child.path).documents.at(0));
    }
    updated_ = !differences.empty();
    if (updated_ || !details.empty()) add(Effect::Update, "changed", std::move(details), std::move(differences));
  }

  void creations() {
    std::vector<std::string> created;
    for (const ChildStatus& child : status_.children)
      if (child.state == ChildState::Published && !was_published(child)) created.push_back("creates " + name_of(child));
    if (is_new() || !created.empty())
      add(Effect::Create, is_new() ? "new request" : "new children", std::move(created),
          is_new() && !after_.parent ? fields_asked_for() : std::vector<Difference>());
  }

  // Without the blocks that hold nothing but their defaults.
  std::vector<Difference> fields_asked_for() const {
    Diagnostics missing;
    const Json defaults =
        validate(node_from_json(Json::object(), {}), find_kind(after_.id.kind)->spec, "spec", missing);
    std::vector<Difference> fields;
    for (const auto& [key, value] : after_.spec.items())
      if (!value.is_object() || value != value_at(defaults, "/" + key))
        add_new_fields(fields, "request", field_in("spec", key), value);
    return fields;
  }

  void gated_children() {
    std::map<std::string, std::vector<std::string>> by_blocker;
    std::vector<Difference> differences;
    for (const ChildStatus& child : status_.children) {
      if (!child.gated() || is_replaced(child)) continue;
      const bool changes = outcome_.terms.forecast && outcome_.terms.forecast->contains(child.key);
      if (changes) {
        const auto& [fields, edit] = outcome_.terms.forecast->at(child.key);
        std::ranges::copy(fields, std::back_inserter(differences));
        if (edit && was_published(child))
          by_blocker[(edit->replaces ? "will be replaced, as " : "will be refused, as ") + edit->cause()].push_back(
              name_of(child));
      }
      if (changes || !earlier(child) || (updated_ && !outcome_.terms.forecast))
        by_blocker[child.detail()].push_back(name_of(child));
    }
    std::vector<std::string> details;
    for (const auto& [blocker, names] : by_blocker)
      for (const std::string& name : names) details.push_back(name + ": " + blocker);
    if (!details.empty())
      add(Effect::Gated, "published or changed once a gate opens", std::move(details), std::move(differences));
  }

  const Outcome& outcome_;
  const RequestStatus& status_;
  const Record* before_;
  const Record& after_;
  std::vector<PlannedChange>& changes_;
  std::vector<std::string> withdrawn_;  // children that leave nothing behind
  bool updated_ = false;
};

// Empty for a newcomer that is refused.
std::optional<Record> record_after(const Identity& id, const Record* before, const Changes& files) {
  const auto file = files.find(record_path(id));
  if (file != files.end() && file->second) return decode_record(*file->second);
  if (!before) return std::nullopt;
  Record record = *before;
  // The ledger drops a record whose removal ends with nothing to tell.
  if (file != files.end()) record.decommission.stage = Stage::Orphaned;
  return record;
}

}  // namespace

std::vector<PlannedChange> effects_of(const PlannedGroup& group, const PlanTerms& terms) {
  Outcome outcome{terms, group.files, Output(terms.output)};
  for (const RequestStatus& status : group.requests)
    for (const ChildStatus& child : status.children)
      if (child.state == ChildState::Published) outcome.rendered.insert(child.key);

  std::vector<PlannedChange> changes;
  for (const RequestStatus& status : group.requests) {
    const Record* before = group.before.find(status.id);
    if (before && before->damaged) before = nullptr;
    if (const auto after = record_after(status.id, before, group.files))
      Comparison(outcome, status, before, *after, changes).run();
  }
  return changes;
}

}  // namespace stackvend
