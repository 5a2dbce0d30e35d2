#include "render/kit/stack.hpp"

#include "render/provider/types.hpp"

namespace stackvend {
namespace {

Child push_child(std::string logical_name, std::string name, std::string store_path) {
  Child child = lifecycle_child(std::move(logical_name), types::kPushSecret, std::move(name), Wave::Credential);
  child.store_path = std::move(store_path);
  return child;
}

CredentialChain policy_chain(const std::string& role, const std::string& name, std::string secret,
                             std::string store_path) {
  return {lifecycle_child(role + "-access-policy", types::kAccessPolicy, name, Wave::Account),
          lifecycle_child(role + "-token", types::kPolicyToken, name, Wave::Credential, std::move(secret)),
          push_child(role + "-credentials", name, std::move(store_path))};
}

}  // namespace

Time Expiry::deadline() const {
  Time latest = expires_at;
  for (const Extension& extension : extensions) latest = std::max(latest, extension.deadline);
  return latest;
}

Field stack_ref() {
  using namespace field;
  return object("stackRef", "The stack that this request belongs to.",
                {slug("name", "The slug of a stack request in the same namespace.")
                     .required()
                     .immutable()
                     .refers_to(kStackKind)})
      .required();
}

std::optional<StackSpec> accepted_stack(const Admission& in) {
  const std::optional<Spec> spec = in.referent(kStackKind).spec;
  return spec ? std::optional(spec->as<StackSpec>()) : std::nullopt;
}

void require_named_after_stack(const Admission& in) {
  if (in.referent(kStackKind).id.name != in.id.name)
    in.findings.error("NameMismatch", "spec.stackRef.name", "differs from metadata.name, " + in_quotes(in.id.name),
                      "A stack has one request of this kind, which is named after it: make the two equal.");
}

Child child_named(const ResourceType& type, const std::string& logical_name, const Rendering& out,
                  std::optional<std::string> external_name) {
  return {logical_name, &type, out.name() + "-" + logical_name, std::move(external_name)};
}

Json clearable(Json for_provider, const Rendering& out) {
  return managed(out.stack(), without_empties(std::move(for_provider)), Management::Share);
}

Field datasource_type() {
  return field::text("type", "Its plugin, such as prometheus.")
      .between(1, 190)
      .matching("^[a-zA-Z0-9._-]+$", "letters, digits, dots, hyphens and underscores")
      .required();
}

Claim in_stack(const std::string& what, const Rendering& out) {
  return {what + " on stack " + out.surroundings().id.namespace_ + "/" + out.stack()};
}

Claim datasource_claim(const std::string& uid_or_name, const std::string& value, const std::string& slug) {
  return {"the datasource with the " + uid_or_name + " " + Json(value).dump() + " on stack " + slug};
}

Claim access_policy_claim(const std::string& name, const std::string& organization_provider,
                          const std::string& region) {
  return {"the access policy " + name + " of " + organization_provider + " in " + region};
}

Child lifecycle_child(std::string logical_name, const ResourceType& type, std::string name, Wave wave,
                      std::string secret) {
  return {.logical_name = std::move(logical_name),
          .type = &type,
          .name = std::move(name),
          .wave = wave,
          .deletion = Deletion::WhenArmed,
          .secret = std::move(secret)};
}

CredentialChain administrator_chain(const std::string& slug, const std::string& output_path) {
  return {lifecycle_child("stack-service-account", types::kServiceAccount, slug + "-admin", Wave::Account),
          lifecycle_child("stack-token", types::kAccountToken, slug + "-admin", Wave::Credential, slug + "-token"),
          push_child("credentials", slug + "-credentials", output_path)};
}

CredentialChain fleet_management_chain(const std::string& slug, const std::string& output_path) {
  return policy_chain("fleet-management", slug + "-fleet-management", slug + "-fleet-management-token",
                      key_below(output_path, "fleet-management"));
}

CredentialChain telemetry_chain(const std::string& slug, const std::string& output_path) {
  return policy_chain("telemetry", slug + "-telemetry-publisher", slug + "-telemetry-token",
                      key_below(output_path, "telemetry-publisher"));
}

const Section<Organization>& organization_section() {
  using namespace field;
  static const Section<Organization> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("organizations", "The Grafana Cloud organizations that stacks may be created in.",
                     object({nonempty("name", "What a request gives as spec.organization.").required(),
                             object_name(
                                 "providerConfigName",
                                 "The ProviderConfig with the organization's credential, in every request namespace.")
                                 .required()
                                 .into(&Organization::provider_config),
                             list("allowedRegions", "The regions that its stacks may be in.", nonempty())
                                 .at_least(1)
                                 .required()
                                 .into(&Organization::allowed_regions),
                             list("allowedUsages", "The usages that its stacks may have.", nonempty())
                                 .at_least(1)
                                 .required()
                                 .into(&Organization::allowed_usages)}))
                    .unique_by("name")}};
  return section;
}

const Section<std::vector<std::string>>& allowed_usages_section() {
  static const Section<std::vector<std::string>> section{
      {.field =
           field::list("allowedUsages", "The usages that any stack may have; development and production if left out.",
                       field::nonempty())}};
  return section;
}

const Section<std::string>& secret_prefix_section() {
  static const Section<std::string> section{
      {.field = field::text("outputSecretPrefix",
                            "Where credentials go in the secret store; /platform/grafana-cloud/stacks if empty.")}};
  return section;
}

std::string secret_prefix(const Policy& policy, Findings& findings) {
  const std::string prefix = policy.value(secret_prefix_section(), findings, "spec").value_or("");
  return prefix.empty() ? "/platform/grafana-cloud/stacks" : prefix;
}

}  // namespace stackvend
