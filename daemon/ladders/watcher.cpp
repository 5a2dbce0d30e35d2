#include "daemon/ladders/watcher.hpp"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "daemon/ladders/host_reader.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"

namespace stackvend {
namespace {

// In the order of `by_host`.
std::vector<HostReader> readers_for(const ContentSettings& settings, const std::filesystem::path& state,
                                    store::Store& store) {
  std::vector<HostReader> readers;
  readers.reserve(settings.hosts.size() + 1);
  for (const ContentHost& host : settings.hosts) readers.emplace_back(host, settings, state, store);
  readers.emplace_back(std::nullopt, settings, state, store);
  return readers;
}

}  // namespace

// One host's thread. Any number of prompts that arrive during a look mean one more look.
class LadderWatcher::Lane {
 public:
  Lane(HostReader reader, std::chrono::milliseconds poll)
      : reader_(std::move(reader)), poll_(poll), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void follow(std::vector<store::Ladder> ladders) {
    const std::lock_guard lock(mutex_);
    if (ladders_ == ladders) return;
    ladders_ = std::move(ladders);
    due_ = true;
    prompted_.notify_all();
  }

  void look_again() {
    const std::lock_guard lock(mutex_);
    due_ = true;
    prompted_.notify_all();
  }

 private:
  std::optional<std::vector<store::Ladder>> wait(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    prompted_.wait_for(lock, stop, poll_, [&] { return due_; });
    due_ = false;
    return stop.stop_requested() ? std::nullopt : ladders_;
  }

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        if (const auto ladders = wait(stop)) reader_.look(*ladders, stop);
      } catch (const std::exception& failure) {
        log::error("a look at the ladders failed", {{"error", failure.what()}});
      }
    }
  }

  HostReader reader_;
  std::chrono::milliseconds poll_;
  std::mutex mutex_;
  std::condition_variable_any prompted_;
  std::optional<std::vector<store::Ladder>> ladders_;  // empty until it is told
  bool due_ = false;
  std::jthread thread_;  // last, so that it ends before the rest
};

LadderWatcher::LadderWatcher(ContentSettings settings, const std::filesystem::path& state, store::Store& store,
                             std::chrono::milliseconds poll)
    : settings_(std::move(settings)), store_(store) {
  for (HostReader& reader : readers_for(settings_, state, store))
    lanes_.push_back(std::make_unique<Lane>(std::move(reader), poll));
}

LadderWatcher::~LadderWatcher() = default;

void LadderWatcher::follow() try {
  std::vector<store::Ladder> ladders = store_.read(store::Reader::Daemon).ladders();
  if (followed_ == ladders) return;
  store_.forget_removed_ladders(wall_clock());
  auto groups = by_host(ladders, settings_.hosts);
  for (std::size_t i = 0; i < lanes_.size(); ++i) lanes_[i]->follow(std::move(groups[i]));
  followed_ = std::move(ladders);
} catch (const std::exception& failure) {
  log::error("cannot read the stored ladders", {{"error", failure.what()}});
}

void LadderWatcher::look_again() {
  for (const auto& lane : lanes_) lane->look_again();
}

void look_at_ladders(const ContentSettings& settings, const std::filesystem::path& state, store::Store& store,
                     const std::stop_token& stop) {
  store.forget_removed_ladders(wall_clock());
  const auto groups = by_host(store.read(store::Reader::Daemon).ladders(), settings.hosts);
  std::vector<HostReader> readers = readers_for(settings, state, store);
  std::vector<std::future<void>> looks;
  looks.reserve(readers.size());
  for (std::size_t i = 0; i < readers.size(); ++i)
    looks.push_back(std::async(std::launch::async, [&, i] { readers[i].look(groups[i], stop); }));
  for (std::future<void>& look : looks) look.get();
}

}  // namespace stackvend
