#include "web/api/api.hpp"

#include <format>

#include "render/model/pacing.hpp"
#include "render/model/status.hpp"
#include "store/names.hpp"
#include "web/api/exposition.hpp"

namespace stackvend::web::metrics {
namespace {

using store::Time;

double figure(std::integral auto count) { return static_cast<double>(count); }
double timestamp(Time time) { return figure(time.time_since_epoch().count()); }
// Never negative, whatever the clock did.
double age(Time since, Time now) { return std::max(timestamp(now) - timestamp(since), 0.0); }

// Not "namespace": in Kubernetes, Prometheus gives that label to the pod that it scrapes.
Labels labels_of(const store::RequestId& id, const Labels& more = {}) {
  Labels labels{{"request_namespace", id.namespace_}, {"kind", id.kind}, {"name", id.name}};
  labels.insert(labels.end(), more.begin(), more.end());
  return labels;
}

void write_process(Exposition& out, const Vitals& vitals, std::string_view version) {
  out.gauge("build_info", "Always 1.");
  out.sample(1, {{"version", version}});
  out.gauge("start_time_seconds", "When the daemon started, in Unix time.");
  out.sample(timestamp(vitals.started_at));
  out.gauge("poll_interval_seconds", "The longest wait between two passes.");
  out.sample(figure(vitals.poll.count()));
}

void write_passes(Exposition& out, const Vitals& vitals) {
  out.histogram("pass_duration_seconds", "How long passes took, from fetch to record, failed ones included.");
  for (std::size_t i = 0; i < Vitals::kDurationBounds.size(); ++i)
    out.sample(figure(vitals.passes_within[i]), {{"le", std::format("{}", Vitals::kDurationBounds[i])}}, "_bucket");
  out.sample(figure(vitals.passes), {{"le", "+Inf"}}, "_bucket");
  out.sample(vitals.seconds_in_passes, {}, "_sum");
  out.sample(figure(vitals.passes), {}, "_count");
  out.counter("pass_failures_total", "Passes that Git or the store made fail. A refused request fails no pass.");
  out.sample(figure(vitals.failed_passes));
}

// What never happened is as old as the process, so that a daemon that is broken from its start raises an alert too.
void write_freshness(Exposition& out, const Vitals& vitals, Time now) {
  out.gauge("last_good_pass_age_seconds", "Since a pass last succeeded, or since the start if none has.");
  out.sample(age(vitals.last_good_pass.value_or(vitals.started_at), now));
  out.gauge("cluster_view_age_seconds", "Since the view of the cluster was last current, or since the start.");
  if (vitals.has_cluster) out.sample(age(vitals.cluster_seen_at.value_or(vitals.started_at), now));
}

void write_requests(Exposition& out, const store::Snapshot& snapshot, const Vitals& vitals, Time now) {
  store::Summary summary = current_summary(snapshot, vitals);
  out.gauge("holds", "Holds on the whole output or on all removals.");
  out.sample(figure(summary.holds.size()));
  out.gauge("requests", "Requests in each phase.");
  for (const std::string_view phase : kPhases)
    out.sample(figure(summary.phases[std::string(phase)]), {{"phase", phase}});

  out.gauge("request_phase_age_seconds", "How long a request that is neither Ready nor Removed has had its phase.");
  for (const std::string_view phase : kPhases) {
    if (phase == "Ready" || phase == "Removed") continue;
    if (summary.phases[std::string(phase)] == 0) continue;
    snapshot.for_each_request({.phase = std::string(phase)}, [&](const store::StoredRequest& request) {
      out.sample(age(request.phase_since, now),
                 labels_of(request.row.id, {{"phase", phase}, {"reason", request.row.reason}}));
    });
  }

  out.gauge("decommission_stage_age_seconds", "How long an unfinished decommission has been at its stage.");
  for (const store::OpenDecommission& open : snapshot.open_decommissions())
    out.sample(age(open.since, now), labels_of(open.request, {{"stage", open.stage}}));
}

void write_pacing(Exposition& out, const store::Snapshot& snapshot) {
  const Pacing pacing = pacing_in(Json::parse(snapshot.summary().pacing));
  out.gauge("freeze", "1 while a freeze lasts.");
  out.sample(pacing.freeze ? 1 : 0);
  out.gauge("frozen_requests", "Requests that wait for its end.");
  out.sample(figure(pacing.frozen));
  const auto [waiting, done, batch, halted_by] = pacing.rollout.value_or(RolloutProgress());
  out.gauge("rollout_stacks", "Stacks in the rollout that is under way.");
  out.sample(figure(waiting), {{"state", "waiting"}});
  out.sample(figure(batch.size() - halted_by.size()), {{"state", "soaking"}});
  out.sample(figure(halted_by.size()), {{"state", "degraded"}});
  out.sample(figure(done), {{"state", "done"}});
}

void write_connections(Exposition& out, const store::Snapshot& snapshot, const Vitals& vitals, Time now) {
  store::Summary summary = current_summary(snapshot, vitals);
  summary.channels.insert({{"git", summary.git}, {"cluster", summary.cluster}});
  out.gauge("connection_failing", "1 while the last attempt to use this connection has failed.");
  for (const auto& [name, stored] : summary.channels)
    out.sample(stored.health.state == store::HealthState::Failing ? 1 : 0, {{"connection", name}});
  constexpr std::array kAll{store::Channel::Forge, store::Channel::Notifications};
  out.gauge("outbox_messages", "Statuses, comments and notifications that wait to be sent.");
  for (const store::Channel channel : kAll)
    out.sample(figure(snapshot.backlog(channel).messages), {{"connection", word_of(channel, store::kChannels)}});
  out.gauge("outbox_age_seconds", "How long the oldest of them has waited.");
  for (const store::Channel channel : kAll)
    out.sample(age(snapshot.backlog(channel).oldest.value_or(now), now),
               {{"connection", word_of(channel, store::kChannels)}});
}

void write_drift(Exposition& out, const store::Snapshot& snapshot) {
  out.gauge("drift_open", "Open drift of each kind.");
  for (const auto& [kind, count] : snapshot.open_drift_counts())
    out.sample(figure(count), {{"kind", store::to_string(kind)}});
}

void write_ladders(Exposition& out, const store::Snapshot& snapshot, Time now) {
  std::vector<std::pair<store::RequestId, store::StoredRung>> rungs;
  for (const store::StoredRequest& ladder : snapshot.requests({.requests = {.kind = store::ladder_kind}})) {
    if (!ladder.rungs) continue;
    for (const store::StoredRung& rung : *ladder.rungs) rungs.emplace_back(ladder.row.id, rung);
  }
  out.gauge("ladder_rung_info", "Always 1, for each rung that has been looked at, with what the last look found.");
  for (const auto& [id, rung] : rungs)
    out.sample(1, labels_of(id, {{"rung", rung.look.rung.name}, {"drift", store::to_string(rung.look.drift)}}));
  out.gauge("ladder_drift_age_seconds", "How long a drifted rung has differed from its source rung.");
  for (const auto& [id, rung] : rungs)
    if (rung.drifted_since) out.sample(age(*rung.drifted_since, now), labels_of(id, {{"rung", rung.look.rung.name}}));
}

void write_expiries(Exposition& out, const store::Snapshot& snapshot) {
  out.gauge("token_expiry_timestamp_seconds", "When a token expires, in Unix time, as last seen in the cluster.");
  const std::vector<store::TokenExpiry> tokens = snapshot.token_expiries();
  for (const store::TokenExpiry& expiry : tokens)
    out.sample(timestamp(expiry.expires_at), labels_of(expiry.request, {{"token", expiry.token}}));
  out.gauge("token_handover_start_timestamp_seconds",
            "When a token's handover began, or its wait for a turn, in Unix time.");
  for (const store::TokenExpiry& token : tokens)
    if (token.handover_step && token.handover_since)
      out.sample(timestamp(*token.handover_since),
                 labels_of(token.request, {{"token", token.token}, {"step", *token.handover_step}}));
  out.gauge("sandbox_expiry_timestamp_seconds", "A sandbox's deadline with its extensions, in Unix time.");
  for (const store::SandboxDeadline& deadline : snapshot.sandbox_deadlines())
    out.sample(timestamp(deadline.expires_at), labels_of(deadline.request));
}

}  // namespace

std::string text(const store::Snapshot& snapshot, const Vitals& vitals, std::string_view version, Time now) {
  Exposition out;
  write_process(out, vitals, version);
  write_passes(out, vitals);
  write_freshness(out, vitals, now);
  write_requests(out, snapshot, vitals, now);
  write_pacing(out, snapshot);
  write_connections(out, snapshot, vitals, now);
  write_drift(out, snapshot);
  write_ladders(out, snapshot, now);
  write_expiries(out, snapshot);
  return std::move(out).text();
}

}  // namespace stackvend::web::metrics
