#include "render/kinds/stack/stack.hpp"
#include "render/kit/pipeline.hpp"

#include "render/base/time.hpp"

namespace stackvend {
namespace {

using namespace field;
using Shape = PolicySection::Shape;

Complaint check_positive(std::chrono::nanoseconds span) {
  if (span > std::chrono::seconds(0)) return std::nullopt;
  return "must be greater than zero";
}

Complaint check_description(const std::string& text) {
  return text.size() <= 1024 ? std::nullopt : Complaint("must be at most 1024 bytes long");
}

Complaint check_contents(const RetentionProfile& profile) {
  return profile.config_type == "ALLOY" ? check_alloy(profile.contents) : std::nullopt;
}

Complaint check_ratio(double value) {
  if (value > 0 && value < 1) return std::nullopt;
  return "must be between 0 and 1, and neither of them";
}

}  // namespace

const Section<IncidentProfile>& incident_section() {
  static const Section<IncidentProfile> section{
      {.shape = Shape::NamedList,
       .field = list("incidentProfiles", "Incident relays that a stack may send to.",
                     object({nonempty("name", "What a request gives as spec.incidentIntegration.profile.").required(),
                             nonempty("url", "The relay's address.").required().into(&IncidentProfile::url),
                             secret_ref("authorizationSecretRef", "The credential to send.")
                                 .required()
                                 .into(&IncidentProfile::authorization)}))
                    .unique_by("name")}};
  return section;
}

const Section<ExpiryPolicy>& expiry_section() {
  static const Section<ExpiryPolicy> section{
      {.shape = Shape::NamedList,
       .field = list("expiryPolicies", "The usages whose stacks may have an expiry.",
                     object({nonempty("usage", "A stack's usage.").required(),
                             duration("warningBefore", "How long before the deadline the alert starts, such as 24h.")
                                 .checked(check_positive)
                                 .required()
                                 .into(&ExpiryPolicy::warning_before),
                             nonempty("warningFolderUID", "The folder in the stack that holds the alert rule.")
                                 .demanded_form("^[a-zA-Z0-9_-]+$", "letters, digits, hyphens and underscores")
                                 .required()
                                 .into(&ExpiryPolicy::warning_folder_uid)}))
                    .unique_by("usage")}};
  return section;
}

const Section<GoldenSlo>& golden_slo_section() {
  static const Section<GoldenSlo> section{
      {.shape = Shape::Map,
       .field =
           map("goldenSLOProfiles", "By usage, the SLO that each stack starts with. Its team owns it afterwards.",
               object(
                   {nonempty("name", "The SLO's name.")
                        .demanded_form("^(?s).{1,128}$", "at most 128 characters long")
                        .required()
                        .into(&GoldenSlo::name),
                    text("description", "The name, if left out.")
                        .demanded(check_description)
                        .into(&GoldenSlo::description),
                    nonempty("datasourceUID", "A datasource that already exists in the stack.")
                        .required()
                        .into(&GoldenSlo::datasource_uid),
                    object("objective", "The target.",
                           {number("value", "The share of successes, such as 0.99.")
                                .checked(check_ratio)
                                .required()
                                .into(&GoldenSlo::objective),
                            nonempty("window", "The period, such as 30d.")
                                .demanded_form("^[0-9]+(ms|s|m|h|d|w|y)$", "a number and one unit, such as 30d")
                                .required()
                                .into(&GoldenSlo::window)})
                        .required(),
                    object("ratio", "The two counters.",
                           {nonempty("successMetric", "Counts successes.").required().into(&GoldenSlo::success_metric),
                            nonempty("totalMetric", "Counts all events.").required().into(&GoldenSlo::total_metric)})
                        .required()}))
               .never_null(),
       .is_map_by_usage = true}};
  return section;
}

const Section<RetentionProfile>& retention_section() {
  static const Section<RetentionProfile> section{
      {.shape = Shape::ListOrMap,
       .field = list("retentionProfiles",
                     "Collector pipelines by retention class. It may also be a map from class to entry.",
                     object({nonempty("name", "What a request gives as spec.retention.class.").required(),
                             nonblank("contents", "The pipeline's configuration, copied unchanged.")
                                 .required()
                                 .into(&RetentionProfile::contents),
                             choice("configType", "The language of contents.", {"ALLOY", "OTEL"})
                                 .otherwise("ALLOY")
                                 .into(&RetentionProfile::config_type),
                             list("matchers", "Which collectors get it.", nonblank().demanded(check_matcher))
                                 .at_least(1)
                                 .required()
                                 .into(&RetentionProfile::matchers)})
                         .checked(check_contents))
                    .unique_by("name")}};
  return section;
}

}  // namespace stackvend
