#include "render/model/pacing.hpp"
#include "store/names.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

using namespace std::chrono_literals;

// A pass or a watch that hangs reports no failure, so only its age gives it away.
std::optional<store::Time> stale_since(const std::optional<store::Time>& last_good, const Vitals& vitals,
                                       std::chrono::seconds patience, store::Time now) {
  if (vitals.started_at == store::Time()) return std::nullopt;  // no daemon is behind these pages
  const store::Time since = last_good.value_or(vitals.started_at);
  return now - since > patience ? std::optional(since) : std::nullopt;
}

struct Doubt {
  std::string_view state;
  std::string message;
  std::optional<store::Time> since;  // set when there is cause for an alert
};

Doubt doubt_of(const store::StoredHealth& stored, std::optional<store::Time> stale, const char* if_stale) {
  const bool failing = stored.health.state == store::HealthState::Failing;
  if (stale && !failing) return {"Stale", if_stale, stale};
  return {to_string(stored.health.state), stored.health.message, failing ? stored.since : std::nullopt};
}

Doubt git_doubt(const Scene& scene) {
  const Vitals vitals = scene.options.vitals();
  const auto patience = std::max<std::chrono::seconds>(3 * vitals.poll, 5min);
  return doubt_of(scene.summary.git, stale_since(vitals.last_good_pass, vitals, patience, scene.now),
                  "No pass has finished, so later commits may be missing. The daemon's log says what it is doing.");
}

Doubt cluster_doubt(const Scene& scene) {
  const Vitals vitals = scene.options.vitals();
  return doubt_of(scene.summary.cluster,
                  vitals.has_cluster ? stale_since(vitals.cluster_seen_at, vitals, 5min, scene.now) : std::nullopt,
                  "The API server has not confirmed the view. Check that the daemon can reach it.");
}

Json health_view(const Doubt& doubt) { return {{"badge", badge_view(doubt.state)}, {"message", doubt.message}}; }

}  // namespace

Json git_view(const Scene& scene) { return health_view(git_doubt(scene)); }
Json cluster_view(const Scene& scene) { return health_view(cluster_doubt(scene)); }

std::string outage_line(const Scene& scene) {
  const bool git = git_doubt(scene).since.has_value(), cluster = cluster_doubt(scene).since.has_value();
  if (git && cluster) return "Git and the cluster are both out of reach.";
  if (git) return "Commits are not getting through.";
  return cluster ? "The cluster is out of reach." : "";
}

Json alerts_view(const Scene& scene) {
  Json alerts = Json::array();
  const auto add = [&](const char* title, const std::string& message, const std::optional<store::Time>& since) {
    alerts.push_back({{"title", title}, {"message", message}, {"since", scene.time_view(since)}});
  };
  if (const Doubt git = git_doubt(scene); git.since)
    add(git.state == "Stale" ? "The view of Git is stale"
                             : "Git is failing, so later commits may be missing or unpublished",
        git.message, git.since);
  if (const Doubt cluster = cluster_doubt(scene); cluster.since)
    add(cluster.state == "Stale" ? "The view of the cluster is stale" : "The cluster cannot be read, so no gate opens",
        cluster.message, cluster.since);
  for (const auto& [channel, stored] : scene.summary.channels)
    if (stored.health.state == store::HealthState::Failing)
      add(channel == "forge" ? "Statuses and plans are not reaching the Git host" : "Notifications are not being sent",
          stored.health.message, stored.since);
  for (const std::string& hold : scene.summary.holds) add("Held", hold, std::nullopt);
  for (const auto& [title, text] : in_words(pacing_in(Json::parse(scene.summary.pacing))))
    add(title.c_str(), text, std::nullopt);
  return alerts;
}

}  // namespace stackvend::web::pages
