#include "web/http/connections.hpp"

#include <sys/socket.h>

#include <algorithm>

namespace stackvend::web {

Connections::Connections(std::size_t most)
    : most_(most), watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

void Connections::enter(int socket, Clock::duration allowed) {
  {
    const std::lock_guard lock(mutex_);
    if (open_.size() >= most_) {
      const auto oldest = std::ranges::min_element(open_, {}, [](const auto& entry) { return entry.second.start; });
      ::shutdown(oldest->first, SHUT_RDWR);
      open_.erase(oldest);
    }
    open_[socket] = {Clock::now(), Clock::time_point::max()};
  }
  allow(socket, allowed);
}

void Connections::allow(int socket, Clock::duration allowed) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(socket);
  if (found == open_.end()) return;
  found->second = {Clock::now(), Clock::now() + allowed};
  if (found->second.end >= next_look_) return;
  next_look_ = found->second.end;
  changed_.notify_one();
}

void Connections::leave(int socket) {
  const std::lock_guard lock(mutex_);
  open_.erase(socket);
}

void Connections::end_all() {
  const std::lock_guard lock(mutex_);
  for (const auto& [socket, term] : open_) ::shutdown(socket, SHUT_RDWR);
}

void Connections::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Clock::time_point now = Clock::now();
    next_look_ = now + std::chrono::hours(1);
    std::erase_if(open_, [&](const auto& entry) {
      const bool over = entry.second.end <= now;
      if (over)
        ::shutdown(entry.first, SHUT_RDWR);
      else
        next_look_ = std::min(next_look_, entry.second.end);
      return over;
    });
    const Clock::time_point planned = next_look_;
    changed_.wait_until(lock, stop, planned, [&] { return next_look_ != planned; });
  }
}

}  // namespace stackvend::web
