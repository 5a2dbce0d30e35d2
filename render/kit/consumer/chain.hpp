#pragma once

#include <optional>
#include <string>

#include "render/kit/consumer/credential.hpp"
#include "render/kit/consumer/staging.hpp"

// From an observed stack to a token in the secret store.
namespace stackvend::consumer {

inline constexpr const char* kPolicyIdKey = "policyId";

Child observer_child(std::string logical_name, std::string name, const Target& target);

// Returns the stack's ID, once the live object has passed every check.
std::optional<std::string> render_observer(const Child& observer, const Target& target, const std::string& provider,
                                           Staging& staging);
Gate id_gate(const Child& observer, const std::optional<std::string>& id);

struct ChainChildren {
  explicit ChainChildren(const Credential& credential);

  Child observer;
  Child policy;
  Child token;
  Child push;
};

struct ChainRules {
  Staging::Compare compare = Staging::Compare::Identity;
  bool recovers_ids = false;      // from the live policy and token, when the provider does not report them
  const Child* reader = nullptr;  // the ExternalSecret that reads the token back
};

struct Chain {
  std::optional<std::string> stack_id;
  std::optional<std::string> policy_id;
  bool doubts_observer = false;  // it is live, and not known to be looking at the target
  Gate minted;                   // open while the token is rendered
  Child token;                   // the generation that is pushed
};

// Renders the observer, the access policy, its token and the PushSecret. All but the observer wait for `before`.
Chain render_chain(const Credential& credential, const ChainRules& rules, const Gate& before, Staging& staging);

}  // namespace stackvend::consumer
