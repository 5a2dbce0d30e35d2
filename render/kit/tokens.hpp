#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "render/input/policy/policy.hpp"
#include "render/kit/rendering.hpp"

// Access policies and rotating tokens, within the platform's limits on them.
namespace stackvend {

struct TokenLifetime {
  std::chrono::seconds lifetime{};
  std::chrono::seconds window{};                // how long before its expiry the token is due for rotation
  std::optional<std::chrono::seconds> overlap;  // set when stackvend hands tokens over

  static TokenLifetime of(std::chrono::seconds lifetime);
};

struct TokenObject {
  std::string namespace_;
  std::string name;
  bool revoke = false;
};

struct TokenRotation {
  enum class Mode { Off, Managed } mode = Mode::Off;
  std::chrono::nanoseconds written_overlap{};
  std::int64_t max_concurrent = 0;
  bool revoke_retired = false;
  std::vector<TokenObject> rotate_now;

  bool calls_for(const std::string& in_namespace, const std::string& token) const;
  // The tokens that an entry revokes.
  std::set<std::string> leaked_in(const std::string& in_namespace) const;

  // None unless stackvend hands tokens over.
  std::optional<std::chrono::seconds> overlap() const {
    return mode == Mode::Managed ? std::optional(ceil<std::chrono::seconds>(written_overlap)) : std::nullopt;
  }
};

struct NetworkProfile {
  std::vector<std::string> allowed_subnets;  // empty means no restriction
};

const Section<std::chrono::seconds>& token_lifetime_section();
const Section<TokenRotation>& token_rotation_section();
const Section<NetworkProfile>& network_profile_section();

// Refuses the request if the policy sets no ceiling, or one that leaves no time for the overlap.
TokenLifetime token_lifetime(const Policy& policy, Findings& findings);

// These are for a token whose lifetime a profile or a request gives. Its ceiling may be above 720h.
Complaint check_lifetime(std::chrono::nanoseconds lifetime);
void require_within_ceiling(std::chrono::seconds lifetime, const std::string& field, const Policy& policy,
                            Findings& findings);
TokenLifetime rotated_lifetime(std::chrono::seconds lifetime, const std::string& set_by, const Policy& policy,
                               Findings& findings);
// What a published token was rendered with; nothing if it has yet to be minted.
std::optional<TokenLifetime> minted_lifetime(const Child& token, const Rendering& out);
void remember_lifetime(const Child& token, const TokenLifetime& lifetime, Rendering& out);

struct AccessPolicyFields {
  std::string name;
  std::string display_name;
  std::string region;
  std::vector<std::string> scopes;
  Json realm;  // its one element
  NetworkProfile network;
};
// forProvider of an AccessPolicy.
Json access_policy(const AccessPolicyFields& fields);

struct PolicyTokenFields {
  std::string policy_id;
  std::string display_name;
  std::string name_prefix;
  std::string region;
  TokenLifetime lifetime;
  bool delete_on_destroy = false;
};
// forProvider of an AccessPolicyRotatingToken.
Json policy_token(const PolicyTokenFields& fields);

// The template of the document that publishes a policy token with the stack that it is for.
std::string policy_token_document(const std::string& slug, const std::string& region, const std::string& policy_name,
                                  const std::map<std::string, std::string>& more = {});

// The gate of a PushSecret. The provider writes an empty Secret before it creates the token.
inline Gate when_minted(const Child& token, const Rendering& out) { return out.when_ready("token minted", {&token}); }

enum class CredentialHealth { Healthy, Unknown, Unhealthy };

// Keeps the request from being Ready unless every token is observed and Synced, or waits for its successor.
CredentialHealth require_healthy(Rendering& out, const std::vector<const Child*>& tokens);
std::string_view to_string(CredentialHealth health);

}  // namespace stackvend
