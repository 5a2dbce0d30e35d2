#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>
#include "render/input/policy/policy.hpp"
#include "render/kit/kind.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/stack.hpp"
#include "render/kit/tokens.hpp"

// The parts of the policy that a stack request selects from.
namespace stackvend {

struct SsoProfile {
  std::string provider_name;
  std::optional<Json> oauth;  // these two as written
  std::optional<Json> saml;
  SecretRef client_secret;
  SecretRef certificate;
  SecretRef private_key;

  bool is_saml() const { return provider_name == "saml"; }
  std::string settings_key() const { return is_saml() ? "samlSettings" : "oauth2Settings"; }
  // None in a profile that is only observed.
  const std::optional<Json>& settings() const { return is_saml() ? saml : oauth; }
};

struct IncidentProfile {
  std::string url;
  SecretRef authorization;
};

struct ExpiryPolicy {
  std::chrono::seconds warning_before{};
  std::string warning_folder_uid;
};

struct GoldenSlo {
  std::string name;
  std::string description;
  std::string datasource_uid;
  double objective = 0;
  std::string window;
  std::string success_metric;
  std::string total_metric;
};

struct UsageRule {
  bool requires_sso = false;
  std::optional<std::vector<std::string>> allowed_profiles;
};

struct RetentionProfile {
  std::string config_type;
  std::string contents;
  std::vector<std::string> matchers;
};

const Section<SsoProfile>& sso_section();
const Section<IncidentProfile>& incident_section();
const Section<ExpiryPolicy>& expiry_section();
const Section<GoldenSlo>& golden_slo_section();
const Section<RetentionProfile>& retention_section();
const Section<UsageRule>& usage_rule_section();
const Section<std::vector<std::string>>& required_labels_section();

// An admitted stack request with all that it selects from the policy.
struct Stack : StackSpec {
  std::string namespace_;
  std::string organization_provider;
  std::string output_path;
  std::map<std::string, std::string> labels;  // those that the policy requires
  SecretStore store;
  TokenLifetime lifetime;
  NetworkProfile network;
  std::optional<SsoProfile> sso;
  std::optional<IncidentProfile> relay;
  std::optional<GoldenSlo> slo;
  std::optional<RetentionProfile> retention;
  std::optional<ExpiryPolicy> expiry_policy;
};

std::string dashboard_json(const BaselineDashboard& dashboard, const Stack& stack);

struct StackGates {
  Gate created;  // the stack exists
  Gate serving;  // and the provider holds a credential for it
};

Field stack_schema();
Stack admit_stack(const Admission& in);
// Refuses a stack that breaks the rule of its usage, or lacks a required label.
void check_usage_rule(const Stack& stack, const Admission& in);
std::map<std::string, std::string> required_labels(const Admission& in);

// Where to send telemetry, as the Stack has reported it: remembered, and by its key in the telemetry document.
std::map<std::string, std::string> note_endpoints(const Child& stack, Rendering& out);
// The same for status, by signal.
Json remembered_endpoints(const Memory& memory);

// Where the stack's credentials come from and go to, in words.
std::string placement(const Stack& stack);
inline constexpr const char* kPlacementKey = "placement";

StackGates render_foundation(const Stack& stack, Rendering& out);
void render_content(const Stack& stack, const StackGates& gates, Rendering& out);
void render_sso(const Stack& stack, const Gate& serving, Rendering& out);
void render_expiry(const Stack& stack, const Gate& serving, Rendering& out);

}  // namespace stackvend
