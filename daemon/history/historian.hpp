#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "daemon/support/settings.hpp"
#include "gitsync/repository.hpp"
#include "render/engine/pass.hpp"
#include "store/store.hpp"

namespace stackvend {

// Reads the two branches' commits into the store, on a thread of its own, as a long history must not delay a pass.
class Historian {
 public:
  struct Heads {
    git::Id source;     // as decided
    git::Id output;     // our last commit; empty if there is none
    bool held = false;  // the source is not verified or not published, so none of it counts as decided
    bool operator==(const Heads&) const = default;
  };

  // The store must outlive it.
  Historian(store::Store& store, std::filesystem::path clone, SyncSettings settings);

  // Returns at once. After a failure, the same heads are tried again.
  void follow(Heads heads);
  // True once it has caught up or failed. Until then it reads the clone, which must not be repacked.
  bool wait(std::chrono::milliseconds patience, const std::stop_token& stop = {});
  bool idle() { return wait({}); }
  // Null unless its last attempt failed.
  std::exception_ptr take_failure();

 private:
  void run(const std::stop_token& stop);
  void record(const Heads& heads, const std::stop_token& stop);

  store::Store& store_;
  std::filesystem::path clone_;
  SyncSettings settings_;
  Cache cache_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Heads> wanted_;  // empty while it is idle
  std::optional<Heads> recorded_;
  std::exception_ptr failure_;
  std::jthread thread_;  // last, so that it ends before the rest
};

}  // namespace stackvend
