#pragma once

#include "render/engine/admission/intake.hpp"
#include "render/kit/tokens.hpp"
#include "render/model/memory.hpp"

namespace stackvend {

// A token that is in a handover, or could be.
struct TokenInLine {
  Identity request;
  std::string name;  // of its newest generation
  bool handing_over = false;
  Time due;
  Time expiry;
};

// Those of an armed request cannot move, so they take nobody's turn.
std::vector<TokenInLine> tokens_in_line(const Record& record, const Observation& observed);

// The defaults, where the policy has none or a faulty one.
TokenRotation rotation_under(const Policy& policy);

TokenTerms token_terms_under(const Policy& policy, const std::string& in_namespace, std::set<std::string> granted);

// It then waits for no earlier handover.
bool has_leaked(const TokenInLine& token, const TokenRotation& rotation);
bool wants_turn(const TokenInLine& token, const TokenRotation& rotation, Time now);

// By request, the tokens that get a successor now: the nearest expiry first, within maxConcurrent.
using TokenTurns = std::map<Identity, std::set<std::string>>;
TokenTurns grant_turns(std::vector<TokenInLine> line, const TokenRotation& rotation, Time now);

}  // namespace stackvend
