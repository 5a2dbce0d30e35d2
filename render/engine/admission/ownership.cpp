#include "render/engine/admission/ownership.hpp"

#include <algorithm>

#include "render/engine/admission/intake.hpp"
#include "render/engine/admission/named_secrets.hpp"

namespace stackvend {
namespace {

// A child that may be deleted outside the cluster stays its owner's until it is seen gone.
bool lingers(const ChildRecord& child) {
  if (child.standing == Standing::Withheld) return false;
  if (child.revoking) return true;
  if (child.is_protected()) return child.standing == Standing::Published || child.protection != Protection::Retain;
  return child.deletion == Deletion::Always;
}

std::set<Claim> claims_of(const Record& record) {
  std::set<Claim> claims;
  const bool holds_on = record.decommission.stage != Stage::Orphaning || record.revokes() ||
                        std::ranges::any_of(record.children, [](const ChildRecord& child) {
                          return child.standing == Standing::Published;
                        });
  if (holds_on) claims = record.claims;
  for (const ChildRecord& child : record.children)
    if (child.standing != Standing::Withdrawn || lingers(child))
      claims.insert(child_claim(child.key(record.id.namespace_)));
  return claims;
}

std::optional<std::string> secret_named_by(const Candidate& candidate, const std::string& subject) {
  for (const auto& [name, field] : candidate.named_secrets)
    if (subject_of(secret_claim(candidate.id.namespace_, name)) == subject) return name;
  return std::nullopt;
}

}  // namespace

// Of two newcomers to a Secret, the one that only names it is at fault.
bool Ownership::Claimant::yields_to(const Claimant& other, const std::string& subject) const {
  if (other.id() == id() || (other.shares && shares)) return false;
  return other.established || !other.candidate || !secret_named_by(*other.candidate, subject);
}

Ownership::Ownership(std::map<Identity, Candidate>& candidates, const std::vector<const Record*>& absent) {
  // A refused request falls back on what it held before, which may in turn defeat another's claim.
  do {
    claimants_.clear();
    for (const Record* record : absent) add(*record);
    for (auto& [id, candidate] : candidates) {
      if (!candidate.refused())
        add(candidate);
      else if (candidate.record)
        add(*candidate.record);
    }
  } while (refuse_newcomers() || spread_refusals(candidates));
}

void Ownership::add(const Claim& claim, Claimant claimant) {
  claimant.shares = claim.shared;
  claimants_[subject_of(claim)].push_back(claimant);
}

void Ownership::add(const Record& record) {
  for (const Claim& claim : claims_of(record)) add(claim, {nullptr, &record, true});
}

void Ownership::add(Candidate& candidate) {
  const std::set<Claim> before = candidate.record ? claims_of(*candidate.record) : std::set<Claim>();
  for (const Claim& claim : candidate.claims)
    add(claim, {&candidate, candidate.record,
                before.contains(claim) || (candidate.record && candidate.implied.contains(claim))});
  if (!candidate.record) return;
  // Nobody takes over a role that is about to be deleted, or what a freeze keeps published.
  if (candidate.frozen || !candidate.revoked.empty() || candidate.record->revokes()) {
    for (const Claim& claim : before)
      if (!candidate.claims.contains(claim)) add(claim, {nullptr, candidate.record, true});
    return;
  }
  for (const ChildRecord& child : candidate.record->children) {
    if (!lingers(child)) continue;
    const Claim claim = child_claim(child.key(candidate.id.namespace_));
    if (!candidate.claims.contains(claim)) add(claim, {nullptr, candidate.record, true});
  }
}

bool Ownership::refuse_newcomers() {
  struct Dispute {
    const std::string* claim;
    const Claimant* rival;
  };
  // One error for each newcomer: on the slug if that is disputed, else on the first claim by name.
  const auto order = [](const Dispute& d, const Candidate& of) {
    return std::tuple(*d.claim != slug_claim(of.id.name).what, std::string_view(*d.claim));
  };
  std::map<Candidate*, Dispute> disputes;
  for (const auto& [claim, claimants] : claimants_) {
    if (claimants.size() < 2) continue;
    for (const Claimant& claimant : claimants) {
      if (claimant.established) continue;
      const Claimant* rival = nullptr;
      for (const Claimant& other : claimants)
        if (claimant.yields_to(other, claim) && (!rival || other.established)) rival = &other;
      if (!rival) continue;
      const Dispute dispute{&claim, rival};
      Dispute& kept = disputes.try_emplace(claimant.candidate, dispute).first->second;
      if (order(dispute, *claimant.candidate) < order(kept, *claimant.candidate)) kept = dispute;
    }
  }
  for (const auto& [candidate, dispute] : disputes) {
    const Claimant& rival = *dispute.rival;
    const Location there =
        rival.candidate ? rival.candidate->document->root.locate("metadata.name") : Location{rival.record->path};
    const std::string path = rival.candidate ? rival.candidate->path : rival.record->path;
    if (const auto secret = secret_named_by(*candidate, *dispute.claim)) {
      refuse_secret(*candidate, *secret, "is written for " + to_string(rival.id()));
      continue;
    }
    candidate->findings.error("AlreadyOwned", "metadata.name",
                              *dispute.claim + (rival.established ? " belongs to " : " is also claimed by ") +
                                  to_string(rival.id()) + " in " + path,
                              "Each has one owner: change this request, or have the other give it up first.",
                              {{there, "the other request"}});
  }
  return !disputes.empty();
}

std::optional<Owner> Ownership::owner_of(const ObjectKey& child) const {
  const auto found = claimants_.find(child_claim(child).what);
  if (found == claimants_.end()) return std::nullopt;
  const Claimant& owner = found->second.front();
  const std::string& stack = owner.candidate ? owner.candidate->stack : owner.record->stack;
  return Owner{owner.id(), owner.id().kind == kStackKind ? owner.id().name : stack};
}

}  // namespace stackvend
