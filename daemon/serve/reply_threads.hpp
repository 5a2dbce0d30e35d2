#pragma once

#include <array>
#include <chrono>
#include <memory>

#include "daemon/replies/replies.hpp"
#include "daemon/sync/syncer.hpp"

namespace stackvend {

// Gives each job of the replies its own thread, so that a slow host delays neither a pass nor another job.
class ReplyThreads {
 public:
  ReplyThreads(const ServeSettings& settings, Syncer& syncer, const ClusterSource* cluster);
  ~ReplyThreads();

  // Neither waits or throws. The second is for any thread.
  void after_cycle(const CycleResult& result);
  void after_webhook();

 private:
  class Errand;

  replies::Replies replies_;
  git::Id source_;
  // Each prompts only those before it, and ends before them. Null where there is nothing to do.
  std::array<std::unique_ptr<Errand>, store::kChannels.size()> senders_;
  std::unique_ptr<Errand> reviewer_;
  std::unique_ptr<Errand> collector_;
};

}  // namespace stackvend
