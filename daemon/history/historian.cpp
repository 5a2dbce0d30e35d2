#include "daemon/history/historian.hpp"

#include <ranges>

#include "daemon/git/commit_message.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/git/verifier.hpp"
#include "daemon/history/decommission_history.hpp"
#include "daemon/history/pass_products.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"
#include "render/base/jobs.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kCommitsPerTransaction = 100;
// Each takes a process or two, so a long history is checked only at its newer end.
constexpr std::ptrdiff_t kMostSignaturesChecked = 500;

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

// Each method works out what is missing from what the store holds, so whatever a kill left out is made up for.
struct Reading {
  store::SourceCommit describe(const git::Id& id);
  void note_dropped(const git::Id& head);
  void source_commits(const git::Id& head);
  void output_commits(const git::Id& head);
  void decommissions(const git::Id& head);

  store::Store& store_;
  const git::Repository clone_;
  const RenderSettings& settings_;
  Cache& cache_;
  const std::stop_token& stop_;
  Verifier* verifier_;  // null if signatures are not checked
};

store::SourceCommit Reading::describe(const git::Id& id) {
  const git::Commit commit = clone_.commit(id);
  std::optional<CommitTree> before;
  if (commit.parent) before.emplace(clone_, clone_.commit(*commit.parent).tree);
  const SourceChanges changes =
      compare_sources(before ? &*before : nullptr, CommitTree(clone_, commit.tree), settings_, &cache_);
  const store::Attribution credit = ClonedLog(clone_).attribute(id);
  return {.id = id,
          .author = credit.author,
          .subject = commit.subject,
          .committed_at = commit.committer.time,
          .added = stored_ids(changes.added),
          .changed = stored_ids(changes.changed),
          .removed = stored_ids(changes.removed),
          .policy_changed = changes.policy,
          .stacks = stored_ids({changes.stacks.begin(), changes.stacks.end()}),
          .merger = credit.merger};
}

void Reading::note_dropped(const git::Id& head) {
  std::set<git::Id> kept;
  clone_.walk(head, [&](const git::Commit& commit) { return kept.insert(commit.id).second; });
  std::vector<git::Id> dropped;
  for (const store::StoredCommit& stored : store_.read(store::Reader::Daemon).commits({.limit = std::nullopt})) {
    const git::Id& id = stored.commit.id;
    if (!kept.contains(id) && !(clone_.has_commit(id) && clone_.contains(head, id))) dropped.push_back(id);
  }
  store_.mark_dropped(dropped);
}

void Reading::source_commits(const git::Id& head) {
  const Unrecorded missing = find_unrecorded(clone_, head, store_.read(store::Reader::Daemon).source_head());
  if (missing.forced) note_dropped(head);
  std::vector<store::SourceCommit> batch;
  for (const git::Id& id : missing.commits) {
    leave_if_stopped(stop_);
    batch.push_back(describe(id));
    batch.back().forced = id == missing.forced;
    if (verifier_ && &missing.commits.back() - &id < kMostSignaturesChecked) {
      Verification verdict = verifier_->verify(clone_, id);
      batch.back().signer = std::move(verdict.signer);
      batch.back().unverified = std::move(verdict.problem);
    }
    if (batch.size() < kCommitsPerTransaction && id != head) continue;
    store_.record_source_commits(batch, wall_clock());
    batch.clear();
  }
}

void Reading::output_commits(const git::Id& head) {
  std::vector<git::Id> missing;
  clone_.walk(head, [&](const git::Commit& commit) {
    if (!is_ours(clone_, commit)) return true;
    if (store_.read(store::Reader::Daemon).output_commit(commit.id)) return false;
    missing.push_back(commit.id);
    return true;
  });
  for (const git::Id& id : std::views::reverse(missing)) {
    leave_if_stopped(stop_);
    const git::Commit commit = clone_.commit(id);
    store_.record_output_commit(
        {id, commit.trailers.at(kSourceTrailer), commit.subject, commit.author.time, parse_events(commit.message)});
  }
}

void Reading::decommissions(const git::Id& head) {
  auto [baseline, unread] = find_unread(clone_, head, store_.read(store::Reader::Daemon).ledger_position());
  std::vector<store::DecommissionEvent> batch;
  const ClonedLog log(clone_);
  StageCauses causes(log, settings_, cache_, stop_);
  std::size_t done = 0;
  for (const git::Id& id : unread) {
    leave_if_stopped(stop_);
    const git::Commit commit = clone_.commit(id);
    std::ranges::move(decommission_events(clone_, baseline, commit, causes, settings_, stop_),
                      std::back_inserter(batch));
    baseline = id;
    ++done;
    if (done % kCommitsPerTransaction != 0 && done != unread.size()) continue;
    store_.record_decommission_events(batch, {id, commit.author.time});
    batch.clear();
  }
}

}  // namespace

Historian::Historian(store::Store& store, std::filesystem::path clone, SyncSettings settings)
    : store_(store),
      clone_(std::move(clone)),
      settings_(std::move(settings)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Historian::follow(Heads heads) {
  const std::lock_guard lock(mutex_);
  if (heads == recorded_ && !wanted_) return;
  wanted_ = std::move(heads);
  changed_.notify_all();
}

bool Historian::wait(std::chrono::milliseconds patience, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, stop, patience, [&] { return !wanted_; });
}

std::exception_ptr Historian::take_failure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, nullptr);
}

void Historian::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return wanted_.has_value(); }) && !stop.stop_requested()) {
    const Heads heads = *wanted_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      record(heads, stop);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    recorded_ = failure ? std::nullopt : std::optional(heads);
    if (wanted_ == heads) wanted_.reset();
    changed_.notify_all();
  }
}

void Historian::record(const Heads& heads, const std::stop_token& stop) {
  Verifier verifier(settings_.signers, settings_.state / "signers" / "history", stop);
  Reading reading{store_, git::Repository::open_read_only(clone_),      settings_.render, cache_,
                  stop,   settings_.signers.any() ? &verifier : nullptr};
  reading.source_commits(heads.source);
  if (!heads.output.empty()) {
    reading.output_commits(heads.output);
    reading.decommissions(heads.output);
  }
  if (!heads.held) store_.mark_decided(heads.source);
}

}  // namespace stackvend
