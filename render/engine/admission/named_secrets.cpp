#include "render/engine/admission/named_secrets.hpp"

#include "render/base/text.hpp"
#include "render/input/fields/validate.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {

const Section<std::vector<std::string>>& request_secrets_section() {
  using namespace field;
  static const Section<std::vector<std::string>> section{
      {.field = list("requestSecrets",
                     "Globs over the Secrets that a request may name, such as team-*. If left out, naming one gives a "
                     "warning.",
                     nonempty())
                    .never_null()}};
  return section;
}

void refuse_secret(Candidate& candidate, const std::string& name, const std::string& why) {
  candidate.findings.error("SecretNotAllowed", candidate.named_secrets.at(name),
                           "the Secret " + in_quotes(name) + " " + why,
                           "Name a Secret that was made for this purpose.");
}

void check_named_secrets(Candidate& candidate, const Policy& policy) {
  for_each_value(candidate.spec, candidate.kind->spec, "spec",
                 [&](const Field& field, const Json& value, const std::string& path) {
                   if (field.names_secret && !candidate.findings.failed_at(path))
                     candidate.named_secrets.emplace(value, path);
                 });
  for (const auto& [name, path] : candidate.named_secrets) {
    const auto allowed = policy.value(request_secrets_section(), candidate.findings, path);
    if (policy.names_secret(name))
      refuse_secret(candidate, name, "is the platform's: the policy names it");
    else if (allowed &&
             std::ranges::none_of(*allowed, [&](const std::string& glob) { return matches_glob(name, glob); }))
      refuse_secret(candidate, name, "matches none of the policy's requestSecrets: " + Json(*allowed).dump());
    else if (!allowed && !candidate.findings.failed_at(path))
      candidate.findings.warn(
          "SecretUnrestricted", path,
          "Grafana will send what is in " + in_quotes(name) + " to an address that this request gives",
          "Have the platform team review that, and set requestSecrets in the policy.");
  }
}

void claim_named_secrets(Candidate& candidate, const Policy& policy) {
  const std::string prefix = secret_claim(candidate.id.namespace_, "").what;
  for (const Claim& claim : candidate.claims)
    if (claim.what.starts_with(prefix) && policy.names_secret(claim.what.substr(prefix.size())) &&
        !(candidate.record && candidate.record->claims.contains(claim)) && candidate.id.kind != kStackKind)
      candidate.findings.error("ReservedName", "spec", "this would overwrite the platform's " + claim.what,
                               "Choose another name.");
  for (const auto& [name, path] : candidate.named_secrets) candidate.claims.insert({prefix + name, true});
}

Gate guard_organization_secrets(Candidate& candidate, const Policy& policy, const Observation& observed) {
  Gate gate;
  if (candidate.named_secrets.empty() || observed.assumed()) return gate;
  for (const auto& organization : policy.all_entries(organization_section())) {
    const Child config{.type = &types::kProviderConfig, .name = organization.value.provider_config};
    const Lookup seen = observed.look(config.key(candidate.id.namespace_));
    if (const auto name = seen.fact(types::kProviderConfig.secret_name);
        name && candidate.named_secrets.contains(*name))
      refuse_secret(candidate, *name, "holds the credential of the organization " + organization.name);
    gate = gate && Gate::holding("", seen.presence != Presence::Unknown, Blocker::on("a current view of ", config));
  }
  return gate;
}

}  // namespace stackvend
