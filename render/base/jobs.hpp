#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <new>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace stackvend {

// Runs `job`, and returns what it threw if that is a defect of ours or of its data. A failure of I/O or memory is no
// single request's, and goes on up.
template <class Job>
std::optional<std::string> defect_in(const Job& job) {
  try {
    job();
    return std::nullopt;
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& defect) {
    return defect.what();
  }
}

inline void leave_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw std::runtime_error("stopped before the work was done");
}

// Whether the threads of a large job run at a lower priority, so that the rest of the process stays quick.
inline std::atomic<bool> large_jobs_give_way = false;

// Calls `job` with each index below `count`, on every core if there is enough to do. Rethrows a job's exception.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
  constexpr std::size_t kJobsPerThread = 8;
  constexpr std::size_t kMostThreads = 8;
  constexpr std::size_t kLargeJob = 200;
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
    const std::size_t threads = std::clamp<std::size_t>(std::min(cores, count / kJobsPerThread), 1, kMostThreads);
    const bool gives_way = large_jobs_give_way && count >= kLargeJob;
    std::vector<std::jthread> helpers;
    // A thread cannot get its priority back, so then the caller only waits.
    while (helpers.size() < (gives_way ? threads : threads - 1))
      helpers.emplace_back([&] {
        if (gives_way) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
        work();
      });
    if (!gives_way) work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stackvend
