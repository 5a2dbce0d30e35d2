#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "render/base/time.hpp"

namespace stackvend {

inline constexpr std::chrono::hours kLongestTokenLifetime{720};
inline constexpr std::chrono::hours kLongestRotationWindow{168};

// What the ledger keeps of one token, in its request's memory. Generations oldest to newest are rendered.
struct TokenState {
  std::string kind;
  std::string name;  // of the first generation
  int oldest = 1;
  int serving = 1;  // the one that the PushSecret reads
  int newest = 1;
  std::optional<Time> started;      // of the handover
  std::optional<Time> pushed;       // when the push of `serving` was first seen
  std::optional<Time> pushed_by;    // the same by External Secrets' clock
  std::chrono::seconds lifetime{};  // these two of `newest`
  std::chrono::seconds window{};
  std::chrono::seconds overlap{};
  bool may_start = false;  // rotation is managed, and a successor could be rendered

  // A lifetime after `newest` was rendered, by our clock. It stays only while that token's own expiry says that it is
  // due already, which means that one of the clocks is wrong, and that each further successor would be due as well.
  std::optional<Time> lasts_until;
  std::set<int> cut_short;  // generations after the oldest that were retired before it, as they leaked
  int last_leaked = 0;      // the highest generation that was ever retired for that reason

  bool handing_over() const { return oldest != newest; }
  bool is_retired(int generation) const { return generation < oldest || cut_short.contains(generation); }
  // Minting, Publishing or Overlapping.
  const char* step() const { return serving != newest ? "Minting" : pushed ? "Overlapping" : "Publishing"; }
};

// The first generation has no suffix.
std::string of_generation(const std::string& name, int generation);
// The way back: the name of the first generation, and the number.
std::pair<std::string, int> generation_of(const std::string& name);

// What a stack keeps in its Memory for its dependants and its history.
inline constexpr const char* kStackIdKey = "stackId";
inline constexpr const char* kStackUrlKey = "stackUrl";
inline constexpr const char* kOutputPathKey = "outputSecretPath";

// Values that must outlive an observation, such as provider-assigned IDs. Each kind names its own keys. The others,
// which the engine reads too, are known only here.
struct Memory {
  std::map<std::string, std::string> entries;

  std::optional<std::string> find(const std::string& key) const;
  // The entries whose key starts so, by the rest of it.
  std::map<std::string, std::string> under(const std::string& prefix) const;

  // By the name of the first generation. They throw if a state cannot be read.
  std::map<std::string, TokenState> tokens() const;
  std::optional<TokenState> token(const std::string& name) const;
  void set_token(const TokenState& state);
  // The Secret or object of the generation that is pushed, from the name of the first's.
  std::string serving(const std::string& token_name, const std::string& name) const;

  // Of a dependant, by token of its stack: the oldest generation whose Secret it may still refer to.
  std::map<std::string, int> tokens_read() const;
  void set_token_read(const std::string& name, int generation);

  // Of a stack: the labels that the policy requires.
  std::map<std::string, std::string> labels() const;
  void set_label(const std::string& key, std::string value);

  // By cap or budget, how much of it the request uses.
  std::map<std::string, std::string> uses() const;
  void set_use(const std::string& what, std::string figures);

  bool operator==(const Memory&) const = default;
};

}  // namespace stackvend
