#include "render/kinds/private_networks/token_series.hpp"

#include <format>

#include "render/provider/types.hpp"

namespace stackvend::pdc {
namespace {

std::string key_of(const char* what, const Child& child) { return std::string(what) + " of " + child.logical_name; }

}  // namespace

TokenSeries::TokenSeries(const Child& network, std::string hash, std::chrono::seconds lifetime, Rendering& out)
    : network_(network), hash_(std::move(hash)), lifetime_(lifetime), out_(out), now_(out.surroundings().now) {
  if (const std::optional<Time> anchor = parse_time(out.recall(key_of("anchor", network)).value_or(""))) {
    anchor_ = *anchor;
    last_ = std::stoll(out.recall(key_of("window", network)).value());
    return;
  }
  const Lookup seen = out.look(network);
  anchor_ = seen.present() ? seen.object->created.value_or(now_) : now_;
  take_over_anchor();
}

// Whoever managed it before counted from an earlier time.
void TokenSeries::take_over_anchor() {
  for (const std::int64_t window : {window_now() + 1, window_now()})
    if (const std::optional<Time> expiry = reported_expiry(out_.look(token(window)))) {
      anchor_ = *expiry - lifetime_ - span_of(window);
      return;
    }
}

Child TokenSeries::token(std::int64_t window) const {
  const std::string name = std::format("{}-token-{}", network_.name, window);
  return {.logical_name = std::format("network-token-{}-{}", hash_, window),
          .type = &types::kNetworkToken,
          .name = name,
          .secret = name};
}

std::int64_t TokenSeries::window_now() const { return std::max<std::int64_t>(2 * (now_ - anchor_) / lifetime_, 0); }

Time TokenSeries::start_of(std::int64_t window) const {
  return anchor_ + (lifetime_ * window + std::chrono::seconds(1)) / 2;
}

std::optional<std::string> TokenSeries::network_id() const {
  const Lookup seen = out_.look(token(last_.value_or(window_now())));
  const std::optional<std::string> reported = seen.fact(types::kNetworkToken.network_id);
  return reported ? reported : seen.fact(types::kNetworkToken.wanted_network_id);
}

std::int64_t TokenSeries::choose_window() {
  if (!last_) return window_now();
  // With another lifetime, or with the token lost with its cluster, the next window begins at once.
  if (out_.recall(key_of("lifetime", network_)) == format_duration(lifetime_) && out_.published(token(*last_)))
    return std::max(*last_, window_now());
  anchor_ = now_ - span_of(*last_ + 1);
  return *last_ + 1;
}

std::vector<NetworkToken> TokenSeries::advance(bool may_renew) {
  const std::int64_t window = may_renew ? choose_window() : last_.value_or(window_now());
  if (may_renew) {
    last_ = window;
    out_.remember(key_of("anchor", network_), format_time(anchor_));
    out_.remember(key_of("window", network_), std::to_string(window));
    out_.remember(key_of("lifetime", network_), format_duration(lifetime_));
    out_.wake_at(next_renewal());
  } else {
    for (const char* what : {"anchor", "window", "lifetime"}) out_.known(key_of(what, network_), std::nullopt);
  }
  std::vector<NetworkToken> tokens;
  for (const std::int64_t each : {window - 1, window}) {
    const Child child = token(each);
    if (each < window && !out_.published(child)) continue;
    const Time planned = anchor_ + span_of(each) + lifetime_;
    const auto expiry =
        out_.known(key_of("expiry", child), std::nullopt, last_ ? std::optional(format_time(planned)) : std::nullopt);
    tokens.push_back({out_.following_id(child), each, parse_time(expiry.value_or("")).value_or(planned)});
  }
  return tokens;
}

}  // namespace stackvend::pdc
