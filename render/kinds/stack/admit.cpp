#include <algorithm>

#include "render/base/text.hpp"
#include "render/kinds/stack/stack.hpp"

namespace stackvend {
namespace {

void require_listed(const std::string& value, const std::vector<std::string>& allowed, const std::string& field,
                    const std::string& by, Findings& findings) {
  if (std::ranges::find(allowed, value) == allowed.end())
    findings.error("NotAllowedByPolicy", field, in_quotes(value) + " is not allowed by " + by,
                   choose_from(value, allowed));
}

void select_organization(Stack& stack, const Admission& in) {
  const auto usages = in.policy.value(allowed_usages_section(), in.findings, "spec.usage");
  if (!in.findings.failed_at("spec.usage"))
    require_listed(stack.usage, usages.value_or(kDefaultUsages), "spec.usage", "the policy's allowedUsages",
                   in.findings);
  const auto organization =
      in.policy.required_entry(organization_section(), stack.organization, in.findings, "spec.organization");
  if (!organization) return;
  stack.organization_provider = organization->provider_config;
  const std::string by = "organization " + stack.organization;
  require_listed(stack.region, organization->allowed_regions, "spec.region", by, in.findings);
  if (!in.findings.failed_at("spec.usage"))
    require_listed(stack.usage, organization->allowed_usages, "spec.usage", by, in.findings);
}

void select_network(Stack& stack, const Admission& in) {
  const auto network = in.policy.entry(network_profile_section(), stack.profile, in.findings, "spec.profile");
  stack.network = network.value_or(NetworkProfile());
  if (network || in.findings.failed_at("spec.profile")) return;
  std::vector<std::string> known;
  for (const auto& entry : in.policy.all_entries(network_profile_section())) known.push_back(entry.name);
  if (known.empty()) return;
  const std::string message = "no entry of tokenUseNetworkProfiles is named " + in_quotes(stack.profile);
  const std::string if_meant = "the platform team can add an entry without allowedSubnets.";
  const bool is_as_accepted = in.accepted && in.accepted->as<StackSpec>().profile == stack.profile;
  if (const auto meant = nearest(stack.profile, known); meant && !is_as_accepted)
    in.findings.error("NotInPolicy", "spec.profile", message + ", and a slip here would lift the limit on subnets",
                      "Did you mean " + *meant + "? If not, " + if_meant);
  else
    in.findings.warn("TokensUnrestricted", "spec.profile", message + ", so this stack's tokens work from anywhere",
                     "If that is meant, " + if_meant);
}

void check_display_name(const Stack& stack, const Admission& in) {
  if (matches(stack.display_name, R"([\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}])"))
    in.findings.warn("ControlCharacter", "spec.displayName", "holds a line break or another control character",
                     "Write it on one line, without escapes such as \\n or \\t. A block that starts with | or > ends "
                     "in a line break.");
}

void select_profiles(Stack& stack, const Admission& in) {
  if (stack.sso_mode != SsoMode::Disabled)
    stack.sso = in.policy.required_entry(sso_section(), stack.sso_profile, in.findings, "spec.sso.profile");
  if (stack.sso && !stack.sso->settings() && stack.sso_mode != SsoMode::ObserveOnly)
    in.findings.error("InvalidPolicy", "spec.sso.profile", "this profile has no settings to write",
                      "Use the mode observeOnly, or ask the platform team to complete the profile.");
  if (stack.incident.enabled)
    stack.relay = in.policy.required_entry(incident_section(), stack.incident.profile, in.findings,
                                           "spec.incidentIntegration.profile");
  if (stack.retention_class)
    stack.retention =
        in.policy.required_entry(retention_section(), *stack.retention_class, in.findings, "spec.retention.class");
  if (stack.expiry)
    stack.expiry_policy = in.policy.required_entry(expiry_section(), stack.usage, in.findings, "spec.expiry");
  stack.slo = in.policy.entry(golden_slo_section(), stack.usage, in.findings, "spec.usage");
}

void choose_output_path(Stack& stack, const Admission& in) {
  const std::string prefix = secret_prefix(in.policy, in.findings);
  const std::string rest = "/" + stack.organization + "/" + stack.usage + "/" + stack.slug;
  // An earlier release doubled the slash at a prefix's end, and readers know those keys.
  const bool stays = stack.store.provider == SecretStore::Provider::Aws && in.record &&
                     in.record->recall(kOutputPathKey) == prefix + rest;
  stack.output_path = stack.store.key_of((stays ? prefix : prefix.substr(0, prefix.find_last_not_of('/') + 1)) + rest);
  const std::string longest = key_below(stack.output_path, "synthetic-monitoring");
  if (const Complaint fault = stack.store.check_key(longest); fault && !in.findings.failed())
    in.findings.error("InvalidStoreKey", "spec.slug", "the key " + in_quotes(longest) + " " + *fault,
                      "Use a shorter slug, or ask the platform team for another outputSecretPrefix.");
}

void check_report(const Stack& stack, Findings& findings) {
  if (!stack.report.enabled) return;
  if (stack.report.recipients.empty())
    findings.error("IncompleteReport", "spec.monthlyReport.recipients", "an enabled report needs a recipient",
                   "Add one, or switch the report off.");
  if (stack.report.reply_to.empty())
    findings.error("IncompleteReport", "spec.monthlyReport.replyTo", "an enabled report needs an address for replies",
                   "Add one, or switch the report off.");
  if (!stack.baseline)
    findings.error("NeedsBaseline", "spec.monthlyReport.enabled",
                   "the report mails the billing dashboard, which is switched off",
                   "Switch baselineDashboards on, or the report off.");
}

void check_expiry(const Stack& stack, Findings& findings) {
  if (stack.expiry && !stack.incident.enabled)
    findings.error("NeedsIncidentIntegration", "spec.expiry",
                   "the expiry warning is sent through the incident integration, which is off",
                   "Switch incidentIntegration on.");
  if (!stack.expiry_policy || stack.baseline) return;
  if (std::ranges::any_of(kBaselineDashboards, [&](const BaselineDashboard& d) {
        return stack.expiry_policy->warning_folder_uid == d.folder_uid;
      }))
    findings.error("NeedsBaseline", "spec.expiry",
                   "the policy keeps the expiry warning in a baseline folder, and the baseline is off",
                   "Switch baselineDashboards on.");
}

// The stack's ProviderConfig and Secrets are named after its slug, and would overwrite the platform's own.
void check_reserved_names(const Stack& stack, const Admission& in) {
  const auto refuse = [&](const std::string& what) {
    in.findings.error("ReservedName", "spec.slug", "this slug would overwrite the platform's " + what,
                      "Choose another slug.");
  };
  for (const auto& entry : in.policy.all_entries(organization_section()))
    if (entry.faults.empty() && entry.value.provider_config == stack.slug) refuse("ProviderConfig " + stack.slug);
  std::vector<std::string> secrets;
  for (const auto& [name, sso, where, faults] : in.policy.all_entries(sso_section()))
    if (faults.empty())
      secrets.insert(secrets.end(), {sso.client_secret.name, sso.certificate.name, sso.private_key.name});
  for (const auto& entry : in.policy.all_entries(incident_section()))
    if (entry.faults.empty()) secrets.push_back(entry.value.authorization.name);
  for (const char* suffix :
       {"-stack-details", "-token", "-provider-credentials", "-fleet-management-token", "-telemetry-token"})
    if (std::ranges::find(secrets, stack.slug + suffix) != secrets.end()) refuse("Secret " + stack.slug + suffix);
}

void check_changes(const Stack& stack, const Admission& in) {
  const auto before = in.accepted->as<StackSpec>();
  if (before.expiry && stack.expiry && !in.findings.failed_at("spec.expiry.extensions"))
    for (const Extension& extension : before.expiry->extensions)
      if (std::ranges::count(stack.expiry->extensions, extension.as_written, &Extension::as_written) == 0)
        in.findings.error("ExtensionChanged", "spec.expiry.extensions",
                          "the extension recorded at " + extension.recorded_at + " is gone or changed",
                          "Extensions are append-only: put it back as it was.");
  if (!in.may_delete) return;
  // Under Delete, External Secrets deletes a document as soon as its PushSecret stops naming it.
  constexpr const char* kRemedy =
      "Undo the change, or set lifecycle.externalResources to Retain first and wait for that to be applied.";
  if (before.telemetry && !stack.telemetry)
    in.findings.error(
        "HeldWhileArmed", "spec.telemetryAccess.enabled",
        "switching telemetry off while deletion is armed would destroy its token and stored document at once", kRemedy);
  if (const auto published = in.record->recall(kPlacementKey);
      published && *published != placement(stack) && !in.findings.failed())
    in.findings.error("HeldWhileArmed", "spec.lifecycle",
                      "the policy moves the credentials from " + *published + " to " + placement(stack) +
                          ", which would destroy the stored documents while deletion is armed",
                      kRemedy);
}

}  // namespace

std::string placement(const Stack& stack) {
  return stack.output_path + " in " + stack.store.kind + " " + stack.store.name + " (by ProviderConfig " +
         stack.organization_provider + ")";
}

Stack admit_stack(const Admission& in) {
  Stack stack{in.spec.as<StackSpec>(), in.id.namespace_};
  if (in.id.name != stack.slug && !in.findings.failed_at("metadata.name"))
    in.findings.error("NameMismatch", "spec.slug",
                      in_quotes(stack.slug) + " differs from metadata.name, " + in_quotes(in.id.name),
                      "Make the two equal.");
  select_organization(stack, in);
  check_display_name(stack, in);
  select_network(stack, in);
  select_profiles(stack, in);
  check_usage_rule(stack, in);
  stack.labels = required_labels(in);
  stack.store = secret_store(in.policy, in.findings);
  stack.lifetime = token_lifetime(in.policy, in.findings);
  choose_output_path(stack, in);
  check_report(stack, in.findings);
  check_expiry(stack, in.findings);
  check_reserved_names(stack, in);
  if (in.record) check_changes(stack, in);
  return stack;
}

}  // namespace stackvend
