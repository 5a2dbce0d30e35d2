#include "tests/model/author_referee.hpp"

#include <format>

#include "tests/model/referee.hpp"

namespace stackvend::test::model {
namespace {

bool is_review(const Tenant& was, const Tenant& is) {
  return (was.has_stack && was.wants_deletion) != (is.has_stack && is.wants_deletion) ||
         was.authorized_uid != is.authorized_uid;
}

bool loses_dependant(const Tenant& was, const Tenant& is) {
  for (std::size_t i = 0; i < was.dependants.size(); ++i)
    if (was.dependants[i] && !is.dependants[i]) return true;
  return false;
}

bool leads_to(const Tenant& was, const Tenant& is, Stage from, Stage to) {
  const Decommission before{from}, after{to};
  if (from == Stage::Deleting && to == Stage::Orphaning) return is_review(was, is);
  if (after.removing() || after.removed()) return was.has_stack && !is.has_stack;
  if (to == Stage::None && !before.armed()) return !was.has_stack && is.has_stack;
  if (to == Stage::None) return is_review(was, is) || (is.sandbox && was.extensions != is.extensions);
  if (from == Stage::ClaimsCleared && to == Stage::DeletionReady) return loses_dependant(is, was);
  return is_review(was, is) || (to == Stage::ClaimsCleared && loses_dependant(was, is));
}

}  // namespace

void AuthorReferee::commit(const Repository& repository, const FileMap& files) {
  if (commits_.empty() || commits_.back().files != files) commits_.push_back({repository, files});
}

std::optional<std::string> AuthorReferee::parent_of(const std::string& commit) const {
  return commit == "0" ? std::nullopt : std::optional(std::to_string(std::stoul(commit) - 1));
}

std::unique_ptr<Tree> AuthorReferee::tree_of(const std::string& commit) const {
  return std::make_unique<MemoryTree>(commits_.at(std::stoul(commit)).files);
}

// Nothing where a slip or a broken policy lies in between, as the facts then do not say what the files showed.
std::optional<std::size_t> AuthorReferee::culprit(std::size_t tenant, Stage from, Stage to) const {
  const auto is_plain = [&](const Repository& facts) {
    const Tenant& it = facts.tenants[tenant];
    return !facts.policy_broken && it.slip == Slip::None && it.dependant_slip == Slip::None;
  };
  for (std::size_t at = commits_.size() - 1; at > 0; --at) {
    const Repository &was = commits_[at - 1].facts, &is = commits_[at].facts;
    if (!is_plain(was) || !is_plain(is)) break;
    if (leads_to(was.tenants[tenant], is.tenants[tenant], from, to)) return at;
  }
  return std::nullopt;
}

void AuthorReferee::watch_pass(const World& world, const MemoryTree& before) {
  const std::vector<Tenant>& tenants = commits_.back().facts.tenants;
  for (const RequestStatus& status : world.last.requests)
    for (std::size_t i = 0; i < tenants.size(); ++i)
      if (status.id == Identity{std::string(kStackKind), tenants[i].in_namespace, tenants[i].slug})
        judge(i, world, before, status);
}

void AuthorReferee::judge(std::size_t tenant, const World& world, const MemoryTree& before,
                          const RequestStatus& status) {
  const std::size_t head = commits_.size() - 1;
  if (status.reason == kRemovalHeld || status.reason == kFrozen) held_at_[status.id] = head;
  Decommission& known = stages_[status.id];
  const Stage stage = status.decommission.stage;
  if (stage == known.stage) return;
  const Decommission previous = std::exchange(known, {stage, std::to_string(head)});
  const std::optional<std::size_t> expected = culprit(tenant, previous.stage, stage);
  if (!expected) return;

  const Record record{.id = status.id, .path = status.path, .decommission = known};
  const StageCause cause =
      StageCauses(*this, world.settings, cache_).of({previous, record, known.source_commit, before, world.now});
  if (cause.commit != std::to_string(*expected))
    throw Violation(std::format("{} of {} is credited to commit '{}' of {}, not to {}", to_string(stage),
                                status.id.name, cause.commit, head, *expected));
  reached_.insert(std::format("{} credited", to_string(stage)));
  if (*expected != head) reached_.insert("a stage credited to an earlier commit");

  const bool starts = (known.removing() || known.removed()) && !previous.removing() && !previous.removed();
  if (!starts || !held_at_.contains(status.id) || held_at_[status.id] < *expected || held_at_[status.id] == head)
    return;
  if (cause.released_in.empty() || std::stoul(cause.released_in) <= held_at_[status.id])
    throw Violation(std::format("the removal of {} was held at commit {}, and its release is credited to '{}'",
                                status.id.name, held_at_[status.id], cause.released_in));
  reached_.insert("a release credited");
}

}  // namespace stackvend::test::model
