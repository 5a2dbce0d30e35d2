#pragma once

#include "render/kit/tokens.hpp"
#include "render/model/memory.hpp"

namespace stackvend {

// From its status, or else from its age.
std::optional<Time> expiry_of(const TokenState& state, const Lookup& token, int generation);

// The generations of one token. The provider cannot replace a token, so a successor is rendered beside it, the
// PushSecret is pointed at that, and the predecessor is withdrawn once nothing can still be using it.
class Handover {
 public:
  Handover(Child first, const TokenLifetime& lifetime, Rendering& out);

  // Takes the steps that the view allows, and returns the generations to render. `gate` is theirs, and `reader` is
  // our ExternalSecret on the path that `push` writes, if there is one.
  std::vector<Child> advance(const Gate& gate, const Child& push, const Child* reader);
  // The one whose Secret is pushed.
  Child serving() const { return generation(state_.serving); }
  // One of those that `advance` returned keeps what it was minted with, as the provider cannot change that.
  const TokenLifetime& lifetime_of(const Child& token) const { return lifetimes_.at(token.name); }

  // The provider refuses any update of a token that is due, so one that is to be revoked says so beforehand.
  bool deletes_on_destroy(const Child& token) const;

 private:
  TokenState first_state() const;
  const TokenLifetime& lifetime_of(int number) const { return lifetimes_.at(of_generation(first_.name, number)); }
  void recall_lifetime(int number);
  Child generation(int number) const;
  bool is_due(int number) const;
  bool is_sound(int number) const;
  void compare_clocks();
  void start_if_due();
  void note_push(const Child& push);
  std::optional<std::string> retirement_awaits(const Child* reader) const;
  void retire_leaked();
  void report(const std::string& awaited);

  Child first_;
  Rendering& out_;
  Time now_;
  bool managed_;
  TokenLifetime next_lifetime_;
  TokenState state_;
  std::map<std::string, TokenLifetime> lifetimes_;  // by the name of each generation
};

// For an installation that refers to a token of its stack: the Secret to name. The stack keeps the one that it
// named before until this is live. Call it before wanting the installation.
std::string bootstrap_secret(const Child& token, const Child& installation, const char* field, Rendering& out);

}  // namespace stackvend
