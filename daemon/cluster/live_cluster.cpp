#include <pthread.h>

#include <csignal>
#include <list>
#include <thread>

#include "daemon/cluster/follower.hpp"
#include "daemon/cluster/reader.hpp"

namespace stackvend {
namespace cluster {
namespace {

// A write to a connection that the server has closed must fail, and not end the process.
void block_broken_pipe_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

class LiveCluster : public ClusterSource {
 public:
  explicit LiveCluster(Connection connection) : source_(connection.source), credentials_(std::move(connection)) {
    start([this](ApiClient& client, const std::stop_token& stop) { identify_cluster(client, view_, stop); });
  }
  ~LiveCluster() override { stop_.request_stop(); }

  bool follow(const std::set<ResourceType>& types, const Patience& patience) override {
    bool any_new = false;
    for (const ResourceType& type : types) {
      if (!view_.add(type)) continue;
      any_new = true;
      start([this, type](ApiClient& client, const std::stop_token& stop) { follow_type(type, client, view_, stop); });
    }
    view_.need(types);
    view_.await_first_attempts(patience);
    return any_new;
  }

  std::shared_ptr<const Observation> snapshot() const override { return view_.snapshot(); }
  void on_change(std::function<void()> callback) override { view_.on_change(std::move(callback)); }
  std::optional<std::string> cluster_uid(const Patience& patience) override {
    return view_.await_cluster_uid(patience);
  }
  ClusterHealth health() const override {
    ClusterHealth health = view_.health();
    health.source = source_;
    return health;
  }

 private:
  // On a thread with a connection of its own.
  void start(std::function<void(ApiClient&, const std::stop_token&)> job) {
    const std::scoped_lock lock(workers_mutex_);
    workers_.emplace_back([this, job = std::move(job)] {
      block_broken_pipe_signal();
      ApiClient client(credentials_);
      job(client, stop_.get_token());
    });
  }

  std::string source_;
  Credentials credentials_;
  View view_;
  std::stop_source stop_;
  std::mutex workers_mutex_;
  std::list<std::jthread> workers_;
};

}  // namespace
}  // namespace cluster

std::unique_ptr<ClusterSource> open_cluster(cluster::Connection connection) {
  return std::make_unique<cluster::LiveCluster>(std::move(connection));
}

}  // namespace stackvend
