#include "daemon/history/recorder.hpp"

#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"
#include "store/documents.hpp"

namespace stackvend {
namespace {

constexpr std::chrono::seconds kTrimEvery = std::chrono::hours(1);

bool differs(const store::Health& a, const store::Health& b) { return a.state != b.state || a.message != b.message; }

}  // namespace

void Recorder::status(const PassResult& result, PassProducts& products, const git::Id& source, const git::Id& output) {
  store::Status status{settings_.render.source_branch, source, settings_.output_branch, output, result.holds};
  status.pacing = store::to_text(as_json(result.pacing));
  products.move_rows_to(status);
  if (result.gone) status.gone = stored_ids(*result.gone);
  for (const Diagnostic& diagnostic : result.unowned) status.diagnostics.push_back(store::to_text(as_json(diagnostic)));
  store_.save_status(status, wall_clock());
}

void Recorder::branch_drift(const std::vector<store::Drift>& open) {
  if (drift_ == open) return;
  store_.set_drift(store::DriftKind::Branch, open, wall_clock());
  drift_ = open;
}

void Recorder::trim_history(Time newest_commit) {
  const Time now = wall_clock();
  if (!settings_.keep_history || std::chrono::steady_clock::now() < next_trim_) return;
  if (const std::size_t dropped = store_.trim_history(std::min(now, newest_commit) - *settings_.keep_history);
      dropped > 0)
    log::info("trimmed the history", {{"entries", std::to_string(dropped)}});
  next_trim_ = std::chrono::steady_clock::now() + std::min(*settings_.keep_history, kTrimEvery);
}

void Recorder::git_health(const store::Health& health) {
  if (differs(store_.read(store::Reader::Daemon).summary().git.health, health))
    store_.save_git_health(health, wall_clock());
}

void Recorder::cluster_health(const store::Health& health) {
  if (differs(store_.read(store::Reader::Daemon).summary().cluster.health, health))
    store_.save_cluster_health(health, wall_clock());
}

}  // namespace stackvend
