#include "web/http/workers.hpp"

#include <system_error>

namespace stackvend::web {

bool Workers::submit(Job job) {
  const std::lock_guard lock(mutex_);
  ended_.clear();
  if (running_.size() == most_threads_) {
    if (waiting_.size() == most_waiting_) return false;
    waiting_.push_back(std::move(job));
    return true;
  }
  const auto place = running_.emplace(running_.end());
  try {
    *place = std::jthread(std::bind_front(&Workers::work, this, place, std::move(job)));
  } catch (const std::system_error&) {
    running_.erase(place);
    return false;
  }
  return true;
}

void Workers::finish() {
  std::unique_lock lock(mutex_);
  thread_ended_.wait(lock, [this] { return running_.empty(); });
  ended_.clear();
}

void Workers::work(Threads::iterator self, Job job) {
  while (true) {
    job();
    const std::lock_guard lock(mutex_);
    if (waiting_.empty()) {
      ended_.splice(ended_.end(), running_, self);
      thread_ended_.notify_all();
      return;
    }
    job = std::move(waiting_.front());
    waiting_.pop_front();
  }
}

}  // namespace stackvend::web
