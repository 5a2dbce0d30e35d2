#pragma once

#include <array>
#include <optional>
#include <string>

#include "render/kinds/stack/profiles.hpp"
#include "render/kinds/stack/spec.hpp"
#include "render/kit/kind.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/tokens.hpp"

namespace stackvend {

// An admitted stack request with all that it selects from the policy.
struct Stack : StackSpec {
  std::string namespace_;
  std::string organization_provider;
  std::string output_path;
  SecretStore store;
  TokenLifetime lifetime;
  NetworkProfile network;
  std::optional<SsoProfile> sso;
  std::optional<IncidentProfile> relay;
  std::optional<GoldenSlo> slo;
  std::optional<RetentionProfile> retention;
  std::optional<ExpiryPolicy> expiry_policy;
};

// A credential on its way from the provider to the secret store.
struct CredentialChain {
  Child issuer;  // the service account or access policy
  Child token;
  Child push;
};

// `output_path` is the stack's own document in the secret store.
CredentialChain administrator_chain(const std::string& slug, const std::string& output_path);
CredentialChain fleet_management_chain(const std::string& slug, const std::string& output_path);
CredentialChain telemetry_chain(const std::string& slug, const std::string& output_path);

struct BaselineDashboard {
  const char* name;  // its Folder and Dashboard objects are both <slug>-<name>
  const char* title;
  const char* folder_uid;
  const char* uid;
};
inline constexpr std::array<BaselineDashboard, 3> kBaselineDashboards = {{
    {"billing", "Billing and usage", "vending-billing-folder", "vending-billing"},
    {"endpoints", "Telemetry endpoints", "vending-endpoints-folder", "vending-endpoints"},
    {"homepage", "Stack home", "vending-home-folder", "vending-home"},
}};
std::string dashboard_json(const BaselineDashboard& dashboard, const Stack& stack);

struct StackGates {
  Gate created;  // the stack exists
  Gate serving;  // and the provider holds a credential for it
};

Stack admit_stack(const Admission& in);
// Where the stack's credentials come from and go to, in words.
std::string placement(const Stack& stack);
inline constexpr const char* kPlacementKey = "placement";

// forProvider of a Fleet Management Pipeline.
Json pipeline(const std::string& name, const std::string& config_type, const std::string& contents,
              const std::vector<std::string>& matchers);

StackGates render_foundation(const Stack& stack, Rendering& out);
void render_content(const Stack& stack, const StackGates& gates, Rendering& out);
void render_expiry(const Stack& stack, const Gate& serving, Rendering& out);

}  // namespace stackvend
