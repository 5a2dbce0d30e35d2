#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace stackvend {

// Any number of triggers that arrive during a cycle mean one more cycle.
class Triggers {
 public:
  using Clock = std::chrono::steady_clock;

  // From any thread.
  void webhook();
  void cluster_changed();

  // Waits for a webhook, a stop or `until`; or for a cluster change, which does not count before `quiet_until`.
  // Clears the triggers, and says whether a webhook was among them.
  bool wait(Clock::time_point quiet_until, Clock::time_point until, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any raised_;
  bool webhook_ = false;
  bool cluster_ = false;
};

}  // namespace stackvend
