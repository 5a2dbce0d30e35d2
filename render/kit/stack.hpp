#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "render/base/time.hpp"
#include "render/kit/kind.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {

// A stack request, as its own kind and its dependants both know it.

enum class ExternalResources { Retain, Delete };
enum class SsoMode { Enforced, CreateOnly, ObserveOnly, Disabled };

struct Plugin {
  std::string slug;
  std::string version;
};

struct MonthlyReport {
  bool enabled = false;
  std::vector<std::string> recipients;
  std::string reply_to;
};

struct IncidentIntegration {
  bool enabled = false;
  std::string profile;
  Reconcile template_mode = Reconcile::CreateOnly;
};

struct Extension {
  Time deadline;
  std::string recorded_at;
  Json as_written;
};

struct Expiry {
  Time expires_at;
  std::vector<Extension> extensions;

  // The latest of all.
  Time deadline() const;
};

struct StackSpec {
  std::string display_name;
  std::string slug;
  std::string region;
  std::string usage;
  std::string organization;
  std::string profile;
  std::string change_reference;
  std::string configuration_item_reference;
  ExternalResources external_resources = ExternalResources::Retain;
  bool baseline = true;
  bool telemetry = true;
  bool application_observability = false;
  bool kubernetes_observability = false;
  bool database_observability = false;
  std::vector<Plugin> plugins;
  Reconcile dashboards = Reconcile::CreateOnly;
  Reconcile home_preference = Reconcile::CreateOnly;
  SsoMode sso_mode = SsoMode::Disabled;
  std::string sso_profile;
  MonthlyReport report;
  IncidentIntegration incident;
  std::optional<std::string> retention_class;
  std::optional<Expiry> expiry;
};

// spec.stackRef. A kind that has it is a dependant of that stack.
Field stack_ref();
// Empty while the stack is not accepted.
std::optional<StackSpec> accepted_stack(const Admission& in);

// For a kind of which a stack has one request at most.
void require_named_after_stack(const Admission& in);

// One that is named after its request and its logical name.
Child child_named(const ResourceType& type, const std::string& logical_name, const Rendering& out,
                  std::optional<std::string> external_name = std::nullopt);
// The spec of a child that the stack's own token manages. A field that is taken out of it is cleared in Grafana.
Json clearable(Json for_provider, const Rendering& out);

Field datasource_type();

// Each of these names one thing in Grafana Cloud, for ownership.
Claim in_stack(const std::string& what, const Rendering& out);
Claim datasource_claim(const std::string& uid_or_name, const std::string& value, const std::string& slug);
Claim access_policy_claim(const std::string& name, const std::string& organization_provider, const std::string& region);

// That of the rule group, and of the rule, with which a sandbox warns of its expiry.
inline constexpr const char* kExpiryWarningName = "stack-expiry-warning";

struct Organization {
  std::string provider_config;
  std::vector<std::string> allowed_regions;
  std::vector<std::string> allowed_usages;
};

const Section<Organization>& organization_section();
const Section<std::vector<std::string>>& allowed_usages_section();
inline const std::vector<std::string> kDefaultUsages{"development", "production"};
const Section<std::string>& secret_prefix_section();
std::string secret_prefix(const Policy& policy, Findings& findings);

// One that is deleted with an armed stack.
Child lifecycle_child(std::string logical_name, const ResourceType& type, std::string name, Wave wave,
                      std::string secret = "");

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

}  // namespace stackvend
