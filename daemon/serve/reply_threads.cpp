#include "daemon/serve/reply_threads.hpp"

#include <sys/resource.h>

#include <condition_variable>
#include <thread>

namespace stackvend {

// Runs a job when prompted, and once in every `poll`. After a failure it pauses, twice as long each time.
class ReplyThreads::Errand {
 public:
  using Job = std::function<bool(const std::stop_token&)>;

  Errand(std::chrono::milliseconds poll, bool due, Job job)
      : poll_(poll), job_(std::move(job)), due_(due), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void prompt() {
    const std::lock_guard lock(mutex_);
    due_ = true;
    prompted_.notify_all();
  }

  void cancel() { thread_.request_stop(); }

 private:
  void run(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kFirstPause = std::chrono::seconds(1), kLongestPause = std::chrono::minutes(1);
    std::chrono::milliseconds pause = kFirstPause;
    std::unique_lock lock(mutex_);
    while (true) {
      prompted_.wait_for(lock, stop, poll_, [&] { return due_; });
      if (stop.stop_requested()) return;
      due_ = false;
      lock.unlock();
      const bool done = job_(stop);
      lock.lock();
      if (!done) prompted_.wait_for(lock, stop, std::min(pause, poll_), [] { return false; });
      pause = done ? kFirstPause : std::min(2 * pause, kLongestPause);
      due_ = due_ || !done;
    }
  }

  std::chrono::milliseconds poll_;
  Job job_;
  std::mutex mutex_;
  std::condition_variable_any prompted_;
  bool due_;
  std::jthread thread_;  // last, so that it ends before the rest
};

ReplyThreads::ReplyThreads(const ServeSettings& settings, Syncer& syncer, const ClusterSource* cluster)
    : replies_(settings.sync, syncer.store(), cluster) {
  using store::Channel;
  const auto prompt_sender = [this](Channel channel) { senders_.at(static_cast<std::size_t>(channel))->prompt(); };
  for (const Channel channel : {Channel::Forge, Channel::Notifications})
    if (replies_.has(channel))
      senders_.at(static_cast<std::size_t>(channel)) = std::make_unique<Errand>(
          settings.poll, true, [this, channel](const std::stop_token& stop) { return replies_.send(channel, stop); });
  if (replies_.has(Channel::Forge))
    reviewer_ = std::make_unique<Errand>(settings.poll, false, [this, prompt_sender](const std::stop_token& stop) {
      // On Linux that is this thread and those that it starts, which so leave the cores to a pass.
      setpriority(PRIO_PROCESS, 0, 19);
      return replies_.review([&] { prompt_sender(Channel::Forge); }, stop);
    });
  // Never by the clock, which could strike in the middle of a pass.
  if (replies_.has(Channel::Forge) || replies_.has(Channel::Notifications))
    collector_ = std::make_unique<Errand>(std::chrono::days(365), false,
                                          [this, prompt_sender, &syncer](const std::stop_token& stop) {
                                            return !syncer.await_history(stop) || replies_.collect(prompt_sender);
                                          });
}

// The reviewer may be waiting for its turn behind a sender that gets no answer.
ReplyThreads::~ReplyThreads() {
  for (const std::unique_ptr<Errand>& sender : senders_)
    if (sender) sender->cancel();
}

void ReplyThreads::after_cycle(const CycleResult& result) {
  if (collector_) collector_->prompt();
  if (std::exchange(source_, result.source_commit) != result.source_commit) after_webhook();
}

void ReplyThreads::after_webhook() {
  if (reviewer_) reviewer_->prompt();
}

}  // namespace stackvend
