#include "daemon/serve/serve.hpp"

#include <utility>

#include "daemon/cluster/reader.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/history/roster_reader.hpp"
#include "daemon/ladders/watcher.hpp"
#include "daemon/serve/reply_threads.hpp"
#include "daemon/serve/triggers.hpp"
#include "daemon/serve/vitals.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"
#include "daemon/support/process.hpp"
#include "daemon/support/version.hpp"
#include "daemon/sync/syncer.hpp"
#include "render/base/jobs.hpp"
#include "web/server.hpp"

namespace stackvend {
namespace {

using namespace std::chrono_literals;
using Clock = Triggers::Clock;

constexpr Clock::duration kClusterQuiet = 250ms;  // lets a burst of watch events become one pass
constexpr Clock::duration kFirstRetry = 1s;
constexpr Clock::duration kLongestRetry = 60s;

class Loop {
 public:
  Loop(Syncer& syncer, LadderWatcher& ladders, ReplyThreads& replies, Triggers& triggers, VitalsKeeper& vitals,
       Clock::duration poll)
      : syncer_(syncer), ladders_(ladders), replies_(replies), triggers_(triggers), vitals_(vitals), poll_(poll) {}

  // Returns on a stop, or when the state directory has gone or is damaged.
  void run(const std::stop_token& stop) {
    bool webhook = false;
    while (!stop.stop_requested() && syncer_.state_intact()) {
      if (retry_ != kFirstRetry && !webhook && Clock::now() < next_fetch_) {
        syncer_.observe();
        quiet_until_ = Clock::now() + kClusterQuiet;
      } else {
        try_cycle(webhook, stop);
      }
      if (!syncer_.state_intact()) return;
      webhook = triggers_.wait(quiet_until_, std::min(next_fetch_, next_deadline_), stop);
    }
  }

 private:
  void try_cycle(bool webhook, const std::stop_token& stop) {
    const Clock::time_point started = Clock::now();
    try {
      cycle(webhook || started >= next_fetch_ ? Fetch::Always : Fetch::BeforePublishing);
      vitals_.count_pass("", Clock::now() - started);
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception& failure) {
      vitals_.count_pass(failure.what(), Clock::now() - started);
      if (!stop.stop_requested()) back_off(failure);
    }
  }

  void cycle(Fetch fetch) {
    const Clock::time_point started = Clock::now();
    // Also before the cycle: stored ladders are watched even while every cycle fails.
    ladders_.follow();
    CycleResult result = syncer_.cycle(fetch);
    ladders_.follow();
    replies_.after_cycle(result);
    const Clock::time_point ended = Clock::now();
    log::debug("cycle done", {{"source", result.source_commit},
                              {"commits", std::to_string(result.commits)},
                              {"milliseconds", std::to_string((ended - started) / 1ms)}});
    if (std::exchange(retry_, kFirstRetry) != kFirstRetry) log::info("recovered");
    if (fetch == Fetch::Always) next_fetch_ = ended + poll_;
    quiet_until_ = ended + kClusterQuiet;
    next_deadline_ = result.wake_at ? ended + time_until(*result.wake_at) : Clock::time_point::max();
    log_news(result);
    last_ = std::move(result);
    // A large pass leaves much that the allocator would keep.
    if (ended - started > 1s) release_memory();
  }

  Clock::duration time_until(Time deadline) const {
    // In milliseconds, since a deadline centuries away does not fit in nanoseconds.
    const auto left = deadline - std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
    return std::clamp<std::chrono::milliseconds>(left, 100ms, 24h);
  }

  void back_off(const std::exception& failure) {
    const Clock::duration pause = with_jitter(std::min(retry_, poll_));
    log::error("cycle failed", {{"error", failure.what()}, {"retry_in", std::format("{}ms", pause / 1ms)}});
    next_fetch_ = next_deadline_ = Clock::now() + pause;
    quiet_until_ = Clock::now() + kClusterQuiet;
    retry_ = std::min(retry_ * 2, kLongestRetry);
  }

  // Each problem once, not at every pass.
  void log_news(const CycleResult& result) const {
    const std::set<Diagnostic> known(last_.diagnostics.begin(), last_.diagnostics.end());
    for (const Diagnostic& diagnostic : result.diagnostics)
      if (!known.contains(diagnostic)) log::warning("problem in the source", {{"diagnostic", to_string(diagnostic)}});
    for (const std::string& hold : result.holds)
      if (std::ranges::find(last_.holds, hold) == last_.holds.end()) log::warning("held", {{"reason", hold}});
  }

  Syncer& syncer_;
  LadderWatcher& ladders_;
  ReplyThreads& replies_;
  Triggers& triggers_;
  VitalsKeeper& vitals_;
  Clock::duration poll_;
  Clock::duration retry_ = kFirstRetry;
  Clock::time_point next_fetch_ = Clock::time_point::min();
  Clock::time_point next_deadline_ = Clock::time_point::max();
  Clock::time_point quiet_until_;
  CycleResult last_;
};

class ClusterSubscription {
 public:
  ClusterSubscription(ClusterSource* cluster, Triggers& triggers) : cluster_(cluster) {
    if (cluster_ != nullptr) cluster_->on_change([&triggers] { triggers.cluster_changed(); });
  }
  ClusterSubscription(const ClusterSubscription&) = delete;
  ClusterSubscription& operator=(const ClusterSubscription&) = delete;
  ~ClusterSubscription() {
    if (cluster_ != nullptr) cluster_->on_change({});
  }

 private:
  ClusterSource* cluster_;
};

// For the server's threads. It opens the clone for itself, as a pass may be using it.
class SharedRoster {
 public:
  explicit SharedRoster(std::filesystem::path clone) : clone_(std::move(clone)) {}

  auto read(auto rows, const auto&... question) {
    const std::lock_guard lock(mutex_);
    try {
      return (reader_.*rows)(git::Repository::open_read_only(clone_), question...);
    } catch (const git::Failure&) {
      reader_ = {};
      throw;
    }
  }

 private:
  std::filesystem::path clone_;
  std::mutex mutex_;
  RosterReader reader_;
};

web::Options site_options(const ServeSettings& settings, const Syncer& syncer, Triggers& triggers,
                          LadderWatcher& ladders, ReplyThreads& replies, VitalsKeeper& vitals) {
  const SyncSettings& sync = settings.sync;
  const auto roster = std::make_shared<SharedRoster>(sync.state / "clone.git");
  const bool trusts_machine = !settings.api_token && !settings.behind_auth_proxy && web::is_loopback(settings.listen);
  return {
      .webhook_secret = settings.webhook_secret,
      .api_token = settings.api_token,
      .only_host = trusts_machine ? std::optional(settings.listen.host) : std::nullopt,
      .simulated = settings.simulated,
      .repository = sync.source.url,
      .output_repository = sync.output.value_or(sync.source).url,
      .commit_url = settings.commit_url,
      .version = std::string(version()),
      .on_webhook =
          [&triggers, &ladders, &replies] {
            triggers.webhook();
            ladders.look_again();
            replies.after_webhook();
          },
      .not_ready = [&syncer]() -> std::optional<std::string> {
        if (syncer.has_status()) return std::nullopt;
        return "no pass has finished yet";
      },
      .on_problem = [](const std::string& problem) { log::warning("HTTP request refused", {{"reason", problem}}); },
      .vitals = [&vitals] { return vitals.read(); },
      .manifests = std::bind_front(read_published, sync.state / "clone.git"),
      .stacks = [roster](const std::string& commit) { return roster->read(&RosterReader::stacks, commit); },
      .claims = [roster](const std::string& commit,
                         const std::optional<Time>& at) { return roster->read(&RosterReader::claims, commit, at); }};
}

// Notes the ports that it took in `settings`, so that a restart takes the same.
class Listeners {
 public:
  Listeners(ServeSettings& settings, const store::Store& store, web::Options options) try {
    if (settings.webhook_listen) {
      const web::Options own{.webhook_secret = std::exchange(options.webhook_secret, nullptr),
                             .webhook_only = true,
                             .on_webhook = options.on_webhook,
                             .not_ready = options.not_ready,
                             .on_problem = options.on_problem};
      settings.webhook_listen->port = webhook_.emplace(*settings.webhook_listen, settings.tls, store, own).port();
    }
    settings.listen.port = site_.emplace(settings.listen, settings.tls, store, std::move(options)).port();
  } catch (const web::ListenFailure& failure) {
    throw UsageError(failure.what());
  }

 private:
  std::optional<web::Server> webhook_;
  std::optional<web::Server> site_;
};

std::string url_of(const ServeSettings& settings) {
  const auto& [host, port] = settings.listen;
  return std::format("{}://{}:{}", settings.tls ? "https" : "http",
                     host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

}  // namespace

void serve(ServeSettings settings, ClusterSource* cluster, const std::stop_token& stop,
           const std::function<void(const std::string& address)>& on_listening) {
  prefer_small_footprint();
  large_jobs_give_way = true;
  Triggers triggers;
  const ClusterSubscription subscription(cluster, triggers);
  VitalsKeeper vitals(cluster, settings.poll);
  for (bool first = true; !stop.stop_requested(); first = false) {
    SyncSettings sync = settings.sync;
    sync.render.rebind = sync.render.rebind && first;
    sync.rollback = sync.rollback && first;
    Syncer syncer(std::move(sync), {.cluster = cluster, .stop = stop});
    LadderWatcher ladders(settings.sync.content, settings.sync.state, syncer.store(), settings.poll);
    ReplyThreads replies(settings, syncer, cluster);
    const Listeners listeners(settings, syncer.store(),
                              site_options(settings, syncer, triggers, ladders, replies, vitals));
    log::info("listening", {{"address", url_of(settings)}, {"version", std::string(version())}});
    if (first && on_listening) on_listening(url_of(settings));
    Loop(syncer, ladders, replies, triggers, vitals, settings.poll).run(stop);
    if (!stop.stop_requested())
      log::warning("the state directory is gone or damaged; starting again from the output branch");
  }
  log::info("stopped");
}

}  // namespace stackvend
