#include "daemon/sync/recorder.hpp"

#include <ranges>

#include "daemon/clock.hpp"
#include "daemon/log.hpp"
#include "daemon/sync/commit_message.hpp"
#include "daemon/sync/decommission_history.hpp"
#include "daemon/sync/request_row.hpp"
#include "daemon/trees/commit_tree.hpp"
#include "store/documents.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kCommitsPerTransaction = 100;
constexpr std::chrono::seconds kTrimEvery = std::chrono::hours(1);

std::vector<store::RequestId> stored(const std::vector<Identity>& ids) {
  std::vector<store::RequestId> converted;
  converted.reserve(ids.size());
  for (const Identity& id : ids) converted.push_back(stored_id(id));
  return converted;
}

struct Unrecorded {
  std::vector<git::Id> commits;  // oldest first
  std::optional<git::Id> forced;
};

Unrecorded find_unrecorded(const git::Repository& clone, const git::Id& head, const std::optional<git::Id>& last) {
  std::vector<git::Id> commits;
  bool reached = !last;
  clone.walk(head, [&](const git::Commit& commit) {
    if (commit.id != last) commits.push_back(commit.id);
    reached = reached || commit.id == last;
    return commit.id != last;
  });
  std::ranges::reverse(commits);
  if (reached) return {commits, std::nullopt};
  if (!clone.has_commit(*last)) return {commits, head};
  std::set<git::Id> recorded;
  clone.walk(*last, [&](const git::Commit& commit) { return recorded.insert(commit.id).second; });
  std::erase_if(commits, [&](const git::Id& id) { return id != head && recorded.contains(id); });
  // A merge can put the old head on a second parent without any force.
  return {commits, clone.contains(head, *last) ? std::nullopt : std::optional(commits.front())};
}

bool differs(const store::Health& a, const store::Health& b) { return a.state != b.state || a.message != b.message; }

}  // namespace

store::SourceCommit Recorder::describe(const git::Id& id) {
  const git::Commit commit = clone_.commit(id);
  std::optional<CommitTree> before;
  if (commit.parent) before.emplace(clone_, clone_.commit(*commit.parent).tree);
  const SourceChanges changes =
      compare_sources(before ? &*before : nullptr, CommitTree(clone_, commit.tree), settings_.render, &cache_);
  return {.id = id,
          .author = commit.author.name,
          .subject = commit.subject,
          .committed_at = commit.author.time,
          .added = stored(changes.added),
          .changed = stored(changes.changed),
          .removed = stored(changes.removed),
          .policy_changed = changes.policy};
}

void Recorder::source_commits(const git::Id& head, const std::stop_token& stop) {
  const Unrecorded missing = find_unrecorded(clone_, head, store_.source_head());
  std::vector<store::SourceCommit> batch;
  for (const git::Id& id : missing.commits) {
    if (stop.stop_requested()) throw std::runtime_error("stopped while recording history");
    batch.push_back(describe(id));
    batch.back().forced = id == missing.forced;
    if (batch.size() < kCommitsPerTransaction && id != head) continue;
    store_.record_source_commits(batch, wall_clock());
    batch.clear();
  }
}

void Recorder::output_commits(const git::Id& head) {
  std::vector<git::Id> missing;
  clone_.walk(head, [&](const git::Commit& commit) {
    if (!is_ours(commit)) return true;
    if (store_.read().output_commit(commit.id)) return false;
    missing.push_back(commit.id);
    return true;
  });
  for (const git::Id& id : std::views::reverse(missing)) {
    const git::Commit commit = clone_.commit(id);
    store_.record_output_commit(
        {id, commit.trailers.at(kSourceTrailer), commit.subject, commit.author.time, parse_events(commit.message)});
  }
}

void Recorder::decommissions(const git::Id& head, const std::stop_token& stop) {
  auto [baseline, unread] = find_unread(clone_, head, store_.read().ledger_position());
  std::vector<store::DecommissionEvent> batch;
  std::size_t done = 0;
  for (const git::Id& id : unread) {
    if (stop.stop_requested()) throw std::runtime_error("stopped while recording history");
    const git::Commit commit = clone_.commit(id);
    std::ranges::move(decommission_events(clone_, baseline, commit, settings_.render), std::back_inserter(batch));
    baseline = id;
    ++done;
    if (done % kCommitsPerTransaction != 0 && done != unread.size()) continue;
    store_.record_decommission_events(batch, {id, commit.author.time});
    batch.clear();
  }
}

void Recorder::status(const PassResult& result, PassProducts& products, const git::Id& source, const git::Id& output) {
  store::Status status{settings_.render.source_branch, source, settings_.output_branch, output, result.holds};
  products.move_rows_to(status);
  if (result.gone) status.gone = stored(*result.gone);
  for (const Diagnostic& diagnostic : result.unowned) status.diagnostics.push_back(store::to_text(as_json(diagnostic)));
  store_.save_status(status, wall_clock());
}

void Recorder::branch_drift(const std::vector<store::Drift>& open) {
  if (drift_ == open) return;
  store_.set_drift(store::DriftKind::Branch, open, wall_clock());
  drift_ = open;
}

void Recorder::trim_history() {
  const Time now = wall_clock();
  if (!settings_.keep_history || now < next_trim_) return;
  if (const std::size_t dropped = store_.trim_history(now - *settings_.keep_history); dropped > 0)
    log::info("trimmed the history", {{"entries", std::to_string(dropped)}});
  next_trim_ = now + std::min(*settings_.keep_history, kTrimEvery);
}

void Recorder::git_health(const store::Health& health) {
  if (differs(store_.read().summary().git.health, health)) store_.save_git_health(health, wall_clock());
}

void Recorder::cluster_health(const store::Health& health) {
  if (differs(store_.read().summary().cluster.health, health)) store_.save_cluster_health(health, wall_clock());
}

}  // namespace stackvend
