#include "render/kinds/stack/profiles.hpp"

#include "render/base/time.hpp"

namespace stackvend {
namespace {

using namespace field;
using Shape = PolicySection::Shape;

std::optional<std::string> check_positive(const Json& value) {
  if (parse_duration(value.get<std::string>()) > std::chrono::seconds(0)) return std::nullopt;
  return "must be greater than zero";
}

std::optional<std::string> check_ratio(const Json& value) {
  if (value > 0 && value < 1) return std::nullopt;
  return "must be between 0 and 1, and neither of them";
}

GoldenSlo decode_slo(const Json& json) {
  GoldenSlo slo{json.at("name"),
                json.value("description", ""),
                json.at("datasourceUID"),
                json.at("objective").at("value"),
                json.at("objective").at("window"),
                json.at("ratio").at("successMetric"),
                json.at("ratio").at("totalMetric")};
  // The provider rejects an SLO without a description.
  if (slo.description.empty()) slo.description = slo.name;
  return slo;
}

}  // namespace

const Section<Organization>& organization_section() {
  static const Section<Organization> section{
      {.shape = Shape::NamedList,
       .field =
           list(
               "organizations", "The Grafana Cloud organizations that stacks may be created in.",
               object(
                   {nonempty("name", "What a request gives as spec.organization.").required(),
                    object_name("providerConfigName",
                                "The ProviderConfig with the organization's credential, in every request namespace.")
                        .required(),
                    list("allowedRegions", "The regions that its stacks may be in.", nonempty()).at_least(1).required(),
                    list("allowedUsages", "The usages that its stacks may have.", nonempty()).at_least(1).required()}))
               .unique_by("name")},
      [](const Json& json) {
        return Organization{json.at("providerConfigName"), json.at("allowedRegions"), json.at("allowedUsages")};
      }};
  return section;
}

const Section<std::vector<std::string>>& allowed_usages_section() {
  static const Section<std::vector<std::string>> section{
      {.field = list("allowedUsages", "The usages that any stack may have; development and production if left out.",
                     nonempty())},
      [](const Json& json) { return json.get<std::vector<std::string>>(); }};
  return section;
}

const Section<std::string>& secret_prefix_section() {
  static const Section<std::string> section{
      {.field =
           text("outputSecretPrefix",
                "Where credentials go in the secret store, used as written; /platform/grafana-cloud/stacks if empty.")},
      [](const Json& json) { return json.get<std::string>(); }};
  return section;
}

std::string secret_prefix(const Policy& policy, Findings& findings) {
  const std::string prefix = policy.value(secret_prefix_section(), findings, "spec").value_or("");
  return prefix.empty() ? "/platform/grafana-cloud/stacks" : prefix;
}

const Section<IncidentProfile>& incident_section() {
  static const Section<IncidentProfile> section{
      {.shape = Shape::NamedList,
       .field = list("incidentProfiles", "Incident relays that a stack may send to.",
                     object({nonempty("name", "What a request gives as spec.incidentIntegration.profile.").required(),
                             nonempty("url", "The relay's address.").required(),
                             secret_ref("authorizationSecretRef", "The credential to send.").required()}))
                    .unique_by("name")},
      [](const Json& json) {
        const Json& secret = json.at("authorizationSecretRef");
        return IncidentProfile{json.at("url"), {secret.at("name"), secret.at("key")}};
      }};
  return section;
}

const Section<ExpiryPolicy>& expiry_section() {
  static const Section<ExpiryPolicy> section{
      {.shape = Shape::NamedList,
       .field =
           list("expiryPolicies", "The usages whose stacks may have an expiry.",
                object({nonempty("usage", "A stack's usage.").required(),
                        duration("warningBefore", "How long before the deadline the alert starts, such as 24h.")
                            .checked(check_positive)
                            .required(),
                        nonempty("warningFolderUID", "The folder in the stack that holds the alert rule.").required()}))
               .unique_by("usage")},
      [](const Json& json) {
        return ExpiryPolicy{
            std::chrono::floor<std::chrono::seconds>(*parse_duration(json.at("warningBefore").get<std::string>())),
            json.at("warningFolderUID")};
      }};
  return section;
}

const Section<GoldenSlo>& golden_slo_section() {
  static const Section<GoldenSlo> section{
      {.shape = Shape::Map,
       .field =
           map("goldenSLOProfiles", "By usage, the SLO that each stack starts with. Its team owns it afterwards.",
               object({nonempty("name", "The SLO's name.").required(), text("description", "The name, if left out."),
                       nonempty("datasourceUID", "A datasource that already exists in the stack.").required(),
                       object("objective", "The target.",
                              {number("value", "The share of successes, such as 0.99.").checked(check_ratio).required(),
                               nonempty("window", "The period, such as 30d.").required()})
                           .required(),
                       object("ratio", "The two counters.",
                              {nonempty("successMetric", "Counts successes.").required(),
                               nonempty("totalMetric", "Counts all events.").required()})
                           .required()}))
               .never_null()},
      decode_slo};
  return section;
}

const Section<RetentionProfile>& retention_section() {
  static const Section<RetentionProfile> section{
      {.shape = Shape::ListOrMap,
       .field = list("retentionProfiles",
                     "Collector pipelines by retention class. It may also be a map from class to entry.",
                     object({nonempty("name", "What a request gives as spec.retention.class.").required(),
                             nonblank("contents", "The pipeline's configuration, copied unchanged.").required(),
                             choice("configType", "The language of contents.", {"ALLOY", "OTEL"}).otherwise("ALLOY"),
                             list("matchers", "Which collectors get it.", nonblank()).at_least(1).required()}))
                    .unique_by("name")},
      [](const Json& json) {
        return RetentionProfile{json.at("configType"), json.at("contents"), json.at("matchers")};
      }};
  return section;
}

}  // namespace stackvend
