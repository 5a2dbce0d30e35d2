#include "render/kit/consumer/credential.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend::consumer {
namespace {

// Invalid entries count too: one of them may have had the name or the path first.
void require_own_identity(const Admission& in, const ConsumerProfile& own) {
  for (const auto& [other, profile, where, faults] : in.policy.all_entries(consumer_profile_section()))
    for (const auto& [key, member] :
         {std::pair("name", &ConsumerProfile::consumer), {"outputSecretPath", &ConsumerProfile::output_path}})
      if (other != own.name && profile.*member == own.*member)
        in.findings.error("SharedConsumerIdentity", "spec.profile",
                          "the consumer profiles " + in_quotes(own.name) + " and " + in_quotes(other) +
                              " have the same consumer." + key,
                          "Ask the platform team to give each its own.", {{where, "the other profile"}});
}

}  // namespace

const Section<ConsumerProfile>& consumer_profile_section() {
  using namespace field;
  static const Section<ConsumerProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("stackConsumerProfiles", "Who may have a token for an existing stack, and with which scopes.",
                object({nonempty("name", "A request's spec.profile, or a project profile's consumerProfile.")
                            .required()
                            .into(&ConsumerProfile::name),
                        dns_label("namespace", "The one namespace that may use it.")
                            .required()
                            .into(&ConsumerProfile::namespace_),
                        object_name("providerConfigName", "The organization's ProviderConfig in that namespace.")
                            .required()
                            .into(&ConsumerProfile::provider),
                        list("targets", "The stacks to choose from.",
                             object({slug("slug", "The stack's slug.").required().into(&Target::slug),
                                     region("region", "The stack's region.").required().into(&Target::region)}))
                            .at_least(1)
                            .required()
                            .into(&ConsumerProfile::targets),
                        object("consumer", "No two profiles may share either value.",
                               {dns_label("name", "Starts the name of each child.")
                                    .required()
                                    .into(&ConsumerProfile::consumer),
                                nonblank("outputSecretPath", "The token's document in the secret store; used as it is.")
                                    .required()
                                    .into(&ConsumerProfile::output_path)})
                            .required(),
                        list("scopes", "The access policy's scopes.",
                             nonempty().demanded_form("^[^:]*:[^:]*$", "a service and a right, such as metrics:read"))
                            .at_least(1)
                            .required()
                            .into(&ConsumerProfile::scopes)}))
               .unique_by("name")}};
  return section;
}

std::vector<std::string> consumer_output_paths(const Policy& policy) {
  std::vector<std::string> paths;
  for (const auto& entry : policy.all_entries(consumer_profile_section()))
    if (!is_blank(entry.value.output_path)) paths.push_back(entry.value.output_path);
  return paths;
}

Values Credential::identity() const {
  return {{"consumerName", profile.consumer},
          {"outputSecretPath", profile.output_path},
          {"providerConfigName", profile.provider}};
}

std::optional<Credential> admit_credential(const Admission& in, const std::string& profile_name, const Target& target,
                                           const std::string& target_field) {
  const auto profile = in.policy.required_entry(consumer_profile_section(), profile_name, in.findings, "spec.profile");
  if (!profile) return std::nullopt;
  require_own_identity(in, *profile);
  require_namespace(in, "consumer profile " + in_quotes(profile_name), profile->namespace_);
  if (std::ranges::find(profile->targets, target) == profile->targets.end() && !in.findings.failed_at("spec.stack")) {
    std::vector<std::string> allowed;
    allowed.reserve(profile->targets.size());
    for (const Target& each : profile->targets) allowed.push_back(each.slug + " in " + each.region);
    in.findings.error(
        "TargetNotAuthorized", target_field,
        "the consumer profile " + in_quotes(profile_name) + " has no target " + target.slug + " in " + target.region,
        "Use one of: " + join_some(allowed, 12) + ".");
  }
  Credential credential{
      *profile, target, token_lifetime(in.policy, in.findings),
      in.policy.entry(network_profile_section(), profile_name, in.findings, "spec.profile").value_or(NetworkProfile()),
      secret_store(in.policy, in.findings)};
  if (const Complaint fault = credential.store.check_key(profile->output_path))
    in.findings.error("InvalidStoreKey", "spec.profile", "the profile's outputSecretPath " + *fault,
                      "Ask the platform team to correct it.");
  if (in.findings.failed()) return std::nullopt;
  return credential;
}

void require_named_after_profile(const Admission& in, const std::string& profile) {
  if (profile != in.id.name)
    in.findings.error("NameMismatch", "spec.profile", "differs from metadata.name, " + in_quotes(in.id.name),
                      "Make the two equal: a profile has one request.");
}

void require_namespace(const Admission& in, const std::string& profile, const std::string& authorized) {
  if (authorized != in.id.namespace_)
    in.findings.error("NamespaceNotAuthorized", "metadata.namespace",
                      "the " + profile + " is for the namespace " + authorized + ", not " + in.id.namespace_,
                      "Put the request in that namespace, or ask the platform team for a profile of your own.");
}

}  // namespace stackvend::consumer
