#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "daemon/cluster/reader.hpp"
#include "daemon/replies/forge.hpp"
#include "gitsync/repository.hpp"
#include "render/plan/plan.hpp"
#include "store/store.hpp"

namespace stackvend::replies {

// Plans the merge result of each open pull request. What those hold goes into a clone of its own, and no pass sees it.
class Reviewer {
 public:
  // All must outlive it. `cluster` may be null.
  Reviewer(const SyncSettings& settings, store::Store& store, Forge& forge, const ClusterSource* cluster)
      : settings_(settings), store_(store), forge_(forge), cluster_(cluster) {}

  // Plans those that have moved, or whose base has, and calls `queued` after each that has something new to say.
  // Throws after the others are done, if one cannot be fetched.
  void review(Time now, const std::function<void()>& queued, const std::stop_token& stop);

 private:
  struct Outcome {
    bool passes = false;
    std::string summary;
    std::string markdown;
    std::string text;
  };

  bool fetch(const git::Id& commit, const std::string& ref, const std::stop_token& stop);
  Outcome plan(const OpenPull& pull, const store::Summary& base, Time now, const std::stop_token& stop);
  bool review(const OpenPull& pull, const store::Summary& base, Time now, const std::stop_token& stop);

  const SyncSettings& settings_;
  store::Store& store_;
  Forge& forge_;
  const ClusterSource* cluster_;
  std::optional<git::Repository> clone_;
  PlanCache cache_;
};

}  // namespace stackvend::replies
