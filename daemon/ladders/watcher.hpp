#pragma once

#include <memory>
#include <stop_token>

#include "daemon/ladders/content_hosts.hpp"
#include "store/store.hpp"

namespace stackvend {

// Keeps the revisions and drift of the store's ladders current. Each host has a thread of its own, so a slow one
// delays neither a pass nor another host.
class LadderWatcher {
 public:
  LadderWatcher(ContentSettings settings, const std::filesystem::path& state, store::Store& store,
                std::chrono::milliseconds poll);
  ~LadderWatcher();

  // Takes up the ladders of the latest status, and has new or changed ones looked at. Never waits or throws.
  void follow();
  // From any thread.
  void look_again();

 private:
  class Lane;

  ContentSettings settings_;
  store::Store& store_;
  std::optional<std::vector<store::Ladder>> followed_;
  std::vector<std::unique_ptr<Lane>> lanes_;  // in the order of `by_host`
};

// One look at each of the store's ladders, with the hosts side by side.
void look_at_ladders(const ContentSettings& settings, const std::filesystem::path& state, store::Store& store,
                     const std::stop_token& stop);

}  // namespace stackvend
