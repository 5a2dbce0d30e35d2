#include "daemon/serve/triggers.hpp"

#include <utility>

namespace stackvend {

void Triggers::webhook() {
  const std::lock_guard lock(mutex_);
  webhook_ = true;
  raised_.notify_all();
}

void Triggers::cluster_changed() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(cluster_, true)) raised_.notify_all();
}

bool Triggers::wait(Clock::time_point quiet_until, Clock::time_point until, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  raised_.wait_until(lock, stop, std::min(quiet_until, until), [&] { return webhook_; });
  raised_.wait_until(lock, stop, until, [&] { return webhook_ || cluster_; });
  cluster_ = false;
  return std::exchange(webhook_, false);
}

}  // namespace stackvend
