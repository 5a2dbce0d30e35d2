#pragma once

#include <stop_token>

#include "daemon/history/pass_products.hpp"
#include "daemon/support/settings.hpp"
#include "gitsync/repository.hpp"
#include "store/store.hpp"

namespace stackvend {

// Keeps what a pass found in the store. Nothing is written when nothing changed.
class Recorder {
 public:
  // Both must outlive it.
  Recorder(store::Store& store, const SyncSettings& settings) : store_(store), settings_(settings) {}

  void status(const PassResult& result, PassProducts& products, const git::Id& source, const git::Id& output);
  void branch_drift(const std::vector<store::Drift>& open);
  void git_health(const store::Health& health);
  void cluster_health(const store::Health& health);
  // By --keep-history, and only now and then. Age is counted up to the source's newest commit at most, so that a clock
  // which is ahead drops nothing early.
  void trim_history(Time newest_commit);

 private:
  store::Store& store_;
  const SyncSettings& settings_;
  std::optional<std::vector<store::Drift>> drift_;
  std::chrono::steady_clock::time_point next_trim_;
};

}  // namespace stackvend
