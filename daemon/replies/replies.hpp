#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "daemon/replies/reviewer.hpp"

namespace stackvend::replies {

// All that stackvend says to the Git host, and to those whom it notifies. Each job may have a thread of its own, and
// returns false if it should be tried again soon. None throws: a failure goes into the channel's health.
class Replies {
 public:
  // Make it before the first pass. The store and the cluster must outlive it.
  Replies(SyncSettings settings, store::Store& store, const ClusterSource* cluster, std::optional<Time> fixed_now = {});

  bool has(store::Channel channel) const;

  // Queues statuses and notifications, and calls `queued` for each channel that has got something.
  bool collect(const std::function<void(store::Channel)>& queued);
  bool review(const std::function<void()>& queued, const std::stop_token& stop);
  bool send(store::Channel channel, const std::stop_token& stop);

  // Each of them once.
  void do_all(const std::stop_token& stop);

 private:
  bool attempt(store::Channel channel, const std::string& job, const std::function<void()>& work,
               const std::stop_token& stop = {});
  void send_to_forge(const std::stop_token& stop);
  Time now() const;

  SyncSettings settings_;
  store::Store& store_;
  Cache pushes_cache_;
  std::optional<Time> fixed_now_;
  std::optional<Forge> forge_;
  std::optional<Reviewer> reviewer_;
  Endpoint notified_;
  std::mutex mutex_;
  std::map<store::Channel, std::map<std::string, std::string>> problems_;  // by job
};

}  // namespace stackvend::replies
