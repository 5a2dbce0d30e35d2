#include "daemon/sync/flood_guard.hpp"

#include <format>
#include <stdexcept>
#include <utility>

namespace stackvend {

void FloodGuard::count(const std::string& source_commit, const std::vector<Event>& events) {
  if (std::exchange(source_commit_, source_commit) != source_commit) reset();
  std::optional<Identity> restless;
  for (const Event& event : events.empty() ? std::vector<Event>(1) : events) {
    int& rounds = ++rounds_[event.request];
    if (rounds <= kMostRounds) continue;
    rounds = kMostRounds - 1;
    restless = event.request;
  }
  if (restless)
    throw std::runtime_error(std::format("the output branch did not settle in {} passes{}", kMostRounds,
                                         events.empty() ? "" : ", as " + to_string(*restless) + " keeps changing"));
}

}  // namespace stackvend
