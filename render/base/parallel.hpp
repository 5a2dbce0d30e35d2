#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace stackvend {

// Calls `job` with each index below `count`, on every core if there is enough to do. Rethrows a job's exception.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
  constexpr std::size_t kJobsPerThread = 8;
  constexpr std::size_t kMostThreads = 8;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = 0; (index = next++) < count;) job(index);
    } catch (...) {
      next = count;
      const std::lock_guard lock(mutex);
      failure = std::current_exception();
    }
  };
  {
    static const std::size_t cores = std::thread::hardware_concurrency();
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min({cores, kMostThreads, count / kJobsPerThread})) helpers.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stackvend
