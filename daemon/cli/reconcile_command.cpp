#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/ladders/watcher.hpp"
#include "daemon/replies/replies.hpp"
#include "daemon/serve/serve.hpp"
#include "daemon/support/process.hpp"
#include "daemon/sync/syncer.hpp"

namespace stackvend {
namespace {

// Unlike the daemon, this has no later pass in which a slow list could count.
constexpr std::chrono::seconds kClusterPatience{60};

std::unique_ptr<ClusterSource> open_view(const Arguments& arguments) {
  if (!arguments.has("observed") && !arguments.has("now")) return connect_cluster(arguments);
  if (arguments.has("kubeconfig")) throw UsageError("--now and --observed cannot be used with a cluster");
  return arguments.has("observed") ? open_observed_file(arguments.file("observed")) : nullptr;
}

void print_outcome(const CycleResult& result, const std::string& branch) {
  if (result.output_commit.empty())
    std::cout << "nothing is published on " << branch << '\n';
  else
    std::cout << std::format("{} {} at {}\n", result.commits > 0 ? "published" : "unchanged", branch,
                             result.output_commit);
}

CycleResult cycle_with_recovery(std::optional<Syncer>& syncer, std::optional<replies::Replies>& replies,
                                const SyncSettings& settings, const SyncInputs& inputs) {
  // Once for the clone and once for the database.
  for (int repairs = 0;; ++repairs) {
    replies.reset();
    replies.emplace(settings, syncer.emplace(settings, inputs).store(), inputs.cluster, inputs.fixed_now);
    try {
      return syncer->cycle(Fetch::Always);
    } catch (const std::exception&) {
      if (syncer->state_intact() || repairs == 2) throw;
    }
  }
}

ExitCode run_reconcile(const Arguments& arguments) {
  const std::stop_token stop = shutdown_token();
  const SyncSettings settings = prepare_sync(arguments);
  const std::unique_ptr<ClusterSource> cluster = open_view(arguments);
  const SyncInputs inputs{.cluster = cluster.get(),
                          .cluster_patience = kClusterPatience,
                          .fixed_now = arguments.time("now"),
                          .observed_from_file = arguments.has("observed"),
                          .completes_history = true,
                          .stop = stop};
  std::optional<Syncer> syncer;
  std::optional<replies::Replies> replies;
  const CycleResult result = cycle_with_recovery(syncer, replies, settings, inputs);
  print_problems(result.diagnostics, result.holds);
  print_outcome(result, settings.output_branch);
  std::cout.flush();
  look_at_ladders(settings.content, settings.state, syncer->store(), stop);
  replies->do_all(stop);
  if (const ClusterHealth health = cluster ? cluster->health() : ClusterHealth{}; !health.healthy())
    throw std::runtime_error("the cluster could not be read in full: " + health.problem);
  return result.refused ? ExitCode::Refused : ExitCode::Done;
}

}  // namespace

Command reconcile_command() {
  return {"reconcile",
          "Bring the output branch up to date, then exit",
          "",
          join_flags({sync_flags(), pretence_flags()}),
          run_reconcile,
          {{"Publish once",
            "--repo https://git.example.org/platform/grafana.git --git-token-file token --state state --kubeconfig "
            "kubeconfig"},
           {"Try a local repository against a saved view of the cluster",
            "--repo requests.git --state state --observed objects.yaml"}}};
}

}  // namespace stackvend
