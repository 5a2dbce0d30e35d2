#pragma once

#include <stop_token>

#include "daemon/settings.hpp"
#include "daemon/sync/pass_products.hpp"
#include "gitsync/repository.hpp"
#include "store/store.hpp"

namespace stackvend {

// Brings the store up to date with Git. Each method works out what is missing from what the store holds, so whatever
// a kill left out is made up for later, and nothing is written when nothing changed.
class Recorder {
 public:
  // All four must outlive it.
  Recorder(store::Store& store, const git::Repository& clone, const SyncSettings& settings, Cache& cache)
      : store_(store), clone_(clone), settings_(settings), cache_(cache) {}

  void source_commits(const git::Id& head, const std::stop_token& stop);
  void output_commits(const git::Id& head);
  void decommissions(const git::Id& head, const std::stop_token& stop);
  void status(const PassResult& result, PassProducts& products, const git::Id& source, const git::Id& output);
  void branch_drift(const std::vector<store::Drift>& open);
  void git_health(const store::Health& health);
  void cluster_health(const store::Health& health);
  // By --keep-history, and only now and then.
  void trim_history();

 private:
  store::SourceCommit describe(const git::Id& id);

  store::Store& store_;
  const git::Repository& clone_;
  const SyncSettings& settings_;
  Cache& cache_;
  std::optional<std::vector<store::Drift>> drift_;
  Time next_trim_;
};

}  // namespace stackvend
