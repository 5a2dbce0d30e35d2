#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "render/kit/rendering.hpp"

namespace stackvend::pdc {

struct NetworkToken {
  Child child;
  std::int64_t window = 0;
  Time expiry;
};

// The tokens of one network. An expiry cannot be changed, so each half lifetime brings a new one, and the one before
// stays until it expires.
class TokenSeries {
 public:
  TokenSeries(const Child& network, std::string hash, std::chrono::seconds lifetime, Rendering& out);

  bool has_begun() const { return last_.has_value(); }
  // The network's ID, as any of its tokens has it.
  std::optional<std::string> network_id() const;
  // The tokens to render, the newest last. While `may_renew` is false, those that are published stay.
  std::vector<NetworkToken> advance(bool may_renew);
  Time next_renewal() const { return start_of(last_.value_or(0) + 1); }

 private:
  Child token(std::int64_t window) const;
  std::int64_t window_now() const;
  std::chrono::seconds span_of(std::int64_t windows) const { return lifetime_ * windows / 2; }
  Time start_of(std::int64_t window) const;
  void take_over_anchor();
  std::int64_t choose_window();

  const Child& network_;
  std::string hash_;
  std::chrono::seconds lifetime_;
  Rendering& out_;
  Time now_;
  Time anchor_;
  std::optional<std::int64_t> last_;  // the window that was last published
};

}  // namespace stackvend::pdc
