#include <pthread.h>

#include <atomic>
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

// A thread with a connection of its own.
class Worker {
 public:
  using Job = std::function<void(ApiClient&, const std::stop_token&)>;

  Worker(const Connection& connection, Credentials& credentials, Job job, const std::stop_token& stop)
      : client_(connection, credentials), thread_([this, job = std::move(job), stop] {
          block_broken_pipe_signal();
          job(client_, stop);
          finished_ = true;
        }) {}

  // Its stop must have been requested. One interruption could come just before a request starts, and be missed.
  ~Worker() {
    block_broken_pipe_signal();
    while (!finished_) {
      client_.interrupt();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

 private:
  ApiClient client_;
  std::atomic<bool> finished_ = false;
  std::jthread thread_;
};

class LiveCluster : public ClusterSource {
 public:
  explicit LiveCluster(Connection connection) : connection_(std::move(connection)), credentials_(connection_) {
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
    health.source = connection_.source;
    return health;
  }

 private:
  void start(Worker::Job job) {
    const std::scoped_lock lock(workers_mutex_);
    workers_.emplace_back(connection_, credentials_, std::move(job), stop_.get_token());
  }

  Connection connection_;
  Credentials credentials_;
  View view_;
  std::stop_source stop_;
  std::mutex workers_mutex_;
  std::list<Worker> workers_;
};

}  // namespace
}  // namespace cluster

std::unique_ptr<ClusterSource> open_kubeconfig(const std::filesystem::path& file) {
  return std::make_unique<cluster::LiveCluster>(cluster::read_kubeconfig(file));
}

std::unique_ptr<ClusterSource> open_in_cluster() {
  auto connection = cluster::in_cluster_connection();
  return connection ? std::make_unique<cluster::LiveCluster>(std::move(*connection)) : nullptr;
}

}  // namespace stackvend
