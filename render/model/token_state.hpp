#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "render/model/observation.hpp"
#include "render/model/record.hpp"

namespace stackvend {

// What the ledger keeps of one token, in its request's memory. Generations oldest to newest are all rendered.
struct TokenState {
  std::string kind;
  std::string name;  // of the first generation
  int oldest = 1;
  int serving = 1;  // the one that the PushSecret reads
  int newest = 1;
  std::optional<Time> started;    // of the handover
  std::optional<Time> pushed;     // when the push of `serving` was first seen
  std::optional<Time> pushed_by;  // the same by External Secrets' clock
  std::chrono::seconds lifetime{};
  std::chrono::seconds window{};
  std::chrono::seconds overlap{};
  bool may_start = false;  // rotation is managed, and a successor could be rendered

  // A lifetime after `newest` was rendered, by our clock. It stays only while that token's own expiry says that it is
  // due already, which means that one of the clocks is wrong, and that each further successor would be due as well.
  std::optional<Time> lasts_until;

  bool handing_over() const { return oldest != newest; }
  // Minting, Publishing or Overlapping.
  const char* step() const { return serving != newest ? "Minting" : pushed ? "Overlapping" : "Publishing"; }
  // From its status, or else from its age.
  std::optional<Time> expiry_of(const Lookup& token, int generation) const;
};

std::optional<Time> reported_expiry(const Lookup& token);

// The first generation has no suffix.
std::string of_generation(const std::string& name, int generation);

std::string token_state_key(const std::string& name);
std::string encode_token_state(const TokenState& state);
// By the name of the first generation.
std::map<std::string, TokenState> token_states(const Memory& memory);
int serving_generation(const Memory& memory, const std::string& name);

// In a dependant's memory, before a token's name: the oldest generation whose Secret it may still refer to.
inline constexpr std::string_view kReadsToken = "reads token ";

}  // namespace stackvend
