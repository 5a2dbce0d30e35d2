#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "store/records.hpp"

// What stackvend tells the Git host, and those whom it notifies.
namespace stackvend::store {

enum class Channel { Forge, Notifications };
// Also the name of each one's health.
inline constexpr std::array kChannels = {"forge", "notifications"};

struct Message {
  Channel channel = Channel::Forge;
  std::string subject;
  std::string body;
  std::int64_t sequence = 0;  // these two are the store's
  Time queued_at;
};

struct Backlog {
  std::int64_t messages = 0;
  std::optional<Time> oldest;
};

// An open one, with its latest plan.
struct PullRequest {
  std::int64_t number = 0;
  std::string title;
  std::string author;
  std::string url;
  std::string head;
  std::string basis;  // the commits of both branches that it was planned against
  bool passes = false;
  std::string summary;
  Time planned_at;
  std::string comment;
  std::string plan;  // whole, as text
};

// The newest row of each history that notifications follow.
struct NewsPosition {
  std::int64_t phases = 0;
  std::int64_t stages = 0;
  std::int64_t drift = 0;
  std::int64_t outputs = 0;
};

struct RequestPhase {
  RequestId request;
  std::string phase;
  std::string reason;
  std::string message;
  std::string previous_phase;  // of a change
};

}  // namespace stackvend::store
