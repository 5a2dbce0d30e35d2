#include "render/kit/consumer/credential.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend::consumer {
namespace {

ConsumerProfile decode_profile(const Json& json) {
  ConsumerProfile profile{json.at("name"),
                          json.at("namespace"),
                          json.at("providerConfigName"),
                          json.at("consumer").at("name"),
                          json.at("consumer").at("outputSecretPath"),
                          json.at("scopes")};
  for (const Json& target : json.at("targets")) profile.targets.push_back(decode_target(target));
  return profile;
}

// Invalid entries count too: one of them may have had the name or the path first.
void require_own_identity(const Admission& in, const std::string& name) {
  const auto& entries = in.policy.contents(consumer_profile_section()).entries;
  const Json& own = entries.at(name).json.at("consumer");
  for (const auto& [other, entry] : entries)
    for (const char* key : {"name", "outputSecretPath"})
      if (other != name && entry.json.at("consumer").at(key) == own.at(key))
        in.findings.error(
            "SharedConsumerIdentity", "spec.profile",
            "the consumer profiles " + in_quotes(name) + " and " + in_quotes(other) + " have the same consumer." + key,
            "Ask the platform team to give each its own.", {{entry.where, "the other profile"}});
}

}  // namespace

Target decode_target(const Json& json) { return {json.at("slug"), json.at("region")}; }

const Section<ConsumerProfile>& consumer_profile_section() {
  using namespace field;
  static const Section<ConsumerProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list(
               "stackConsumerProfiles", "Who may have a token for an existing stack, and with which scopes.",
               object({nonempty("name", "A request's spec.profile, or a project profile's consumerProfile.").required(),
                       dns_label("namespace", "The one namespace that may use it.").required(),
                       object_name("providerConfigName", "The organization's ProviderConfig in that namespace.")
                           .required(),
                       list("targets", "The stacks to choose from.",
                            object({slug("slug", "The stack's slug.").required(),
                                    region("region", "The stack's region.").required()}))
                           .at_least(1)
                           .required(),
                       object("consumer", "No two profiles may share either value.",
                              {dns_label("name", "Starts the name of each child.").required(),
                               nonblank("outputSecretPath", "The token's document in the secret store; used as it is.")
                                   .required()})
                           .required(),
                       list("scopes", "The access policy's scopes.", nonempty()).at_least(1).required()}))
               .unique_by("name")},
      decode_profile};
  return section;
}

std::vector<std::string> consumer_output_paths(const Policy& policy) {
  std::vector<std::string> paths;
  for (const auto& [name, entry] : policy.contents(consumer_profile_section()).entries)
    if (std::string path = entry.json.at("consumer").at("outputSecretPath"); !is_blank(path))
      paths.push_back(std::move(path));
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
  require_own_identity(in, profile_name);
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
  if (in.findings.failed()) return std::nullopt;
  return credential;
}

void require_named_after_profile(const Admission& in) {
  if (in.spec.at("profile") != in.id.name)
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
