#pragma once

#include <chrono>
#include <mutex>
#include <stdexcept>
#include <string>

#include "gitsync/net/http.hpp"
#include "render/base/json.hpp"

namespace stackvend::replies {

// The other side did not do it. The text holds no credential.
class Refusal : public std::runtime_error {
 public:
  Refusal(int http_status, const std::string& text) : std::runtime_error(text), status(http_status) {}

  int status;  // 0 if no answer came, or the other side wants to be left alone
};

struct Answer {
  Json body;  // discarded if it is no JSON
  bool has_next_page = false;
};

// One outside service, asked one thing at a time from any thread, and never sooner than it allows.
class Endpoint {
 public:
  explicit Endpoint(std::chrono::milliseconds between_writes = {}) : between_writes_(between_writes) {}

  // Throws Refusal unless the answer is a success.
  Answer ask(net::Request request);

 private:
  using Clock = std::chrono::steady_clock;

  std::chrono::seconds pause_asked_for(int status, const std::string& said) const;

  std::chrono::milliseconds between_writes_;
  std::mutex mutex_;
  net::Client client_;
  Clock::time_point next_write_;
  Clock::time_point paused_until_;
  std::string pause_in_words_;
};

}  // namespace stackvend::replies
