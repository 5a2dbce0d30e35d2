#include "render/kit/tokens.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "render/base/text.hpp"
#include "render/kit/secrets.hpp"
#include "render/provider/managed.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

using namespace std::chrono;

std::string lifetime_key(const Child& token) { return "lifetime of " + token.name; }

Complaint check_overlap(nanoseconds overlap) {
  if (overlap > 0s) return std::nullopt;
  return "must be longer than 0s";
}

Complaint check_cidr(const std::string& subnet) {
  const std::vector<std::string> parts = split(subnet, '/');
  const bool v6 = parts[0].find(':') != std::string::npos;
  in6_addr address{};
  if (parts.size() == 2 && matches(parts[0], "^[0-9A-Fa-f:.]+$") &&
      inet_pton(v6 ? AF_INET6 : AF_INET, parts[0].c_str(), &address) == 1 && matches(parts[1], "^[0-9]{1,3}$") &&
      std::stoi(parts[1]) <= (v6 ? 128 : 32))
    return std::nullopt;
  return "must be an IPv4 or IPv6 address with a prefix length";
}

std::optional<seconds> token_ceiling(const Policy& policy, Findings& findings) {
  const std::optional<seconds> ceiling = policy.value(token_lifetime_section(), findings, "spec");
  if (!ceiling && policy.contents(token_lifetime_section()).whole.faults.empty())
    findings.error("NotInPolicy", "spec", "the policy sets no maximumTokenLifetime",
                   "Ask the platform team to set one, such as 720h.");
  return ceiling;
}

}  // namespace

TokenLifetime TokenLifetime::of(seconds lifetime) {
  return {lifetime, lifetime > kLongestRotationWindow ? seconds(kLongestRotationWindow) : lifetime / 2};
}

bool TokenRotation::calls_for(const std::string& in_namespace, const std::string& token) const {
  return std::ranges::any_of(
      rotate_now, [&](const TokenObject& entry) { return entry.namespace_ == in_namespace && entry.name == token; });
}

std::set<std::string> TokenRotation::leaked_in(const std::string& in_namespace) const {
  std::set<std::string> names;
  for (const TokenObject& entry : rotate_now)
    if (entry.revoke && entry.namespace_ == in_namespace) names.insert(entry.name);
  return names;
}

const Section<seconds>& token_lifetime_section() {
  static const Section<seconds> section{
      {.field =
           field::duration(
               "maximumTokenLifetime",
               "The longest that a token may live, such as 720h. A stack's and a consumer's tokens live 720h at most.")
               .checked(check_lifetime)}};
  return section;
}

const Section<TokenRotation>& token_rotation_section() {
  using namespace field;
  static const Section<TokenRotation> section{
      {.field = object(
           "tokenRotation", "Whether stackvend replaces tokens before they expire.",
           {choice("mode", "Managed hands each token over to a successor.", {"Off", "Managed"})
                .otherwise("Off")
                .into(&TokenRotation::mode),
            field::duration("overlap", "How long a predecessor stays after its successor is in the secret store.")
                .checked(check_overlap)
                .otherwise("3h")
                .into(&TokenRotation::written_overlap),
            integer("maxConcurrent", "How many handovers run at once.")
                .at_least(1)
                .otherwise(10)
                .into(&TokenRotation::max_concurrent),
            flag("revokeRetired", "Whether each predecessor is deleted in Grafana when its handover ends.")
                .otherwise(false)
                .into(&TokenRotation::revoke_retired),
            list("rotateNow",
                 "Token objects to replace at once. An entry does nothing once its object has a successor.",
                 object({dns_label("namespace", "The request's namespace.").required().into(&TokenObject::namespace_),
                         nonempty("name", "The token object's name, such as paymentsdev-admin.")
                             .required()
                             .into(&TokenObject::name),
                         flag("revoke",
                              "For a leak: deletes it in Grafana as soon as its successor is in the secret store.")
                             .otherwise(false)
                             .into(&TokenObject::revoke)}))
                .into(&TokenRotation::rotate_now)})}};
  return section;
}

const Section<NetworkProfile>& network_profile_section() {
  using namespace field;
  static const Section<NetworkProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("tokenUseNetworkProfiles", "Where access-policy tokens may be used from, by profile.",
                     object({nonempty("name", "A stack's profile, or the name of a consumer profile.").required(),
                             list("allowedSubnets", "Leave the key out for no restriction.",
                                  text("", "Write a subnet as 192.0.2.0/24.").checked(check_cidr))
                                 .at_least(1)
                                 .never_null()
                                 .into(&NetworkProfile::allowed_subnets)}))
                    .unique_by("name")}};
  return section;
}

Complaint check_lifetime(nanoseconds lifetime) {
  if (lifetime >= 2s && lifetime % 1s == 0s) return std::nullopt;
  return "must be a whole number of seconds, and at least 2s";
}

void require_within_ceiling(seconds lifetime, const std::string& field, const Policy& policy, Findings& findings) {
  if (const std::optional<seconds> ceiling = token_ceiling(policy, findings); ceiling && lifetime > *ceiling)
    findings.error("LifetimeTooLong", field,
                   "tokens would live " + format_duration(lifetime) + ", and the policy's maximumTokenLifetime is " +
                       format_duration(*ceiling),
                   "Ask for a shorter lifetime, or have the platform team raise that.");
}

TokenLifetime rotated_lifetime(seconds lifetime, const std::string& set_by, const Policy& policy, Findings& findings) {
  TokenLifetime found = TokenLifetime::of(lifetime);
  const std::string window = format_duration(found.window);
  // Each of the two hourly refreshes between the provider and a token's reader can take its full hour.
  if (found.window <= 2h)
    findings.warn("ShortRotationWindow", "spec",
                  "tokens are due for rotation only " + window +
                      " before they expire, and a new one can take 2h to reach its readers",
                  "Ask the platform team to raise " + set_by + " above 4h.");
  found.overlap = policy.value(token_rotation_section(), findings, "spec").value_or(TokenRotation()).overlap();
  if (found.overlap && found.window <= *found.overlap)
    findings.error("LifetimeTooShort", "spec",
                   "tokens are due for rotation " + window +
                       " before they expire, which leaves no time for an overlap of " + format_duration(*found.overlap),
                   "Ask the platform team to raise " + set_by + " or to lower tokenRotation.overlap.");
  return found;
}

TokenLifetime token_lifetime(const Policy& policy, Findings& findings) {
  const std::optional<seconds> ceiling = token_ceiling(policy, findings);
  if (!ceiling) return {};
  return rotated_lifetime(std::min<seconds>(*ceiling, kLongestTokenLifetime), token_lifetime_section().key(), policy,
                          findings);
}

std::optional<TokenLifetime> minted_lifetime(const Child& token, const Rendering& out) {
  const Lookup seen = out.look(token);
  const bool never_minted =
      seen.present() && !seen.ready() && seen.object->synced.status == Truth::False && !written_expiry(seen);
  if (!out.published(token) || never_minted) return std::nullopt;
  std::optional<std::string> written = out.recall(lifetime_key(token));
  // An earlier release kept it only in the manifest.
  if (const Surroundings& around = out.surroundings(); !written && around.published_manifest)
    written = token_lifetime_in(around.published_manifest(*around.record->child(*token.type, token.name)));
  const std::optional<nanoseconds> lifetime = parse_duration(written.value_or(""));
  return lifetime ? std::optional(TokenLifetime::of(floor<seconds>(*lifetime))) : std::nullopt;
}

void remember_lifetime(const Child& token, const TokenLifetime& lifetime, Rendering& out) {
  out.remember(lifetime_key(token), format_duration(lifetime.lifetime));
}

Json access_policy(const AccessPolicyFields& fields) {
  Json json = {{"name", fields.name}, {"displayName", fields.display_name}, {"region", fields.region}};
  json["scopes"] = fields.scopes;
  json["realm"] = one(fields.realm);
  if (!fields.network.allowed_subnets.empty()) json["conditions"][0]["allowedSubnets"] = fields.network.allowed_subnets;
  return json;
}

Json policy_token(const PolicyTokenFields& fields) {
  return {{"accessPolicyId", fields.policy_id},
          {"displayName", fields.display_name},
          {"namePrefix", fields.name_prefix},
          {"region", fields.region},
          {"expireAfter", format_duration(fields.lifetime.lifetime)},
          {"earlyRotationWindow", format_duration(fields.lifetime.window)},
          {"deleteOnDestroy", fields.delete_on_destroy}};
}

std::string policy_token_document(const std::string& slug, const std::string& region, const std::string& policy_name,
                                  const std::map<std::string, std::string>& more) {
  std::vector<std::pair<std::string, std::string>> members = {
      {"stack_slug", template_literal(slug)},
      {"stack_region", template_literal(region)},
      {"access_policy_name", template_literal(policy_name)},
      {"access_policy_token", template_secret("attribute.token")}};
  for (const auto& [key, value] : more) members.emplace_back(key, template_literal(value));
  return template_object(members);
}

CredentialHealth require_healthy(Rendering& out, const std::vector<const Child*>& tokens) {
  CredentialHealth worst = CredentialHealth::Healthy;
  for (const Child* token : tokens) {
    const Lookup seen = out.look(*token);
    const std::string name = name_of(*token);
    if (written_expiry(seen) && !reported_expiry(seen)) {
      worst = CredentialHealth::Unhealthy;
      out.not_ready({true, "ExpiryUnreadable",
                     name + " reports an expiry that stackvend cannot read, so only its age says when it is "
                            "due. Check that the provider's version is one that this release supports."});
    } else if (seen.synced() || (seen.ready() && token->may_be_unsynced)) {
      // A provider that restarts can blank its status. That closes no gate, but vouches for nothing either.
      if (!written_expiry(seen)) worst = std::max(worst, CredentialHealth::Unknown);
    } else if (seen.ready()) {
      worst = CredentialHealth::Unhealthy;
      out.not_ready({true, "CredentialUnhealthy",
                     name + " is not Synced. The provider cannot replace a token that is due for rotation: delete that "
                            "object before the token expires, and Argo CD creates a new one. With tokenRotation.mode "
                            "Managed in the policy, stackvend replaces it."});
    } else {
      worst = std::max(worst, CredentialHealth::Unknown);
      out.not_ready({false, "CredentialPending", "Waiting for " + name + " to be Synced."});
    }
  }
  return worst;
}

std::string_view to_string(CredentialHealth health) {
  return health == CredentialHealth::Healthy   ? "Healthy"
         : health == CredentialHealth::Unknown ? "Unknown"
                                               : "Unhealthy";
}

}  // namespace stackvend
