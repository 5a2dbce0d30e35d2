#include "render/kinds/asserts/profile.hpp"

#include <format>

#include "render/input/fields/validate.hpp"
#include "render/kit/retired.hpp"

namespace stackvend::asserts {
namespace {

using namespace field;

// Each limit, and how the path of the lists that it caps ends.
constexpr auto kCaps = std::to_array<std::pair<const char*, const char*>>(
    {{"maxCustomModelRules", "customModelRules"},
     {"maxLogConfigs", "logConfigs"},
     {"maxProfileConfigs", "profileConfigs"},
     {"maxTraceConfigs", "traceConfigs"},
     {"maxNotificationAlertsConfigs", "notificationAlertsConfigs"},
     {"maxSuppressedAssertionsConfigs", "suppressedAssertionsConfigs"},
     {"maxPromRuleFiles", "promRuleFiles"},
     {"maxMatchesPerConfig", "match"},
     {"maxMatchValuesPerMatch", "match.values"},
     {"maxRulesPerCustomModelRules", "rules"},
     {"maxEntitiesPerRule", "entity"},
     {"maxEnrichedByPerEntity", "enrichedBy"},
     {"maxDefinedByPerEntity", "definedBy"},
     {"maxPromGroupsPerFile", "group"},
     {"maxPromRulesPerGroup", "rule"},
     {"maxDisableInGroupsPerRule", "disableInGroups"},
     {"maxDatasets", "dataset"},
     {"maxDisabledVendorsPerDataset", "disabledVendors"},
     {"maxFilterGroupsPerDataset", "filterGroup"},
     {"maxEnvLabelValuesPerFilterGroup", "envLabelValues"},
     {"maxSiteLabelValuesPerFilterGroup", "siteLabelValues"},
     {"maxFiltersPerFilterGroup", "filter"},
     {"maxFilterValuesPerFilter", "filter.values"},
     {"maxHealthThresholds", "healthThresholds"},
     {"maxRequestThresholds", "requestThresholds"},
     {"maxResourceThresholds", "resourceThresholds"}});

Field limits_field() {
  std::vector<Field> limits = {
      integer("maxManagedResources", "The most children.").at_least(0).required().into(&Profile::most_children)};
  for (const auto& [name, list] : kCaps) {
    limits.push_back(integer(name, std::format("The longest that each {} may be.", list)).at_least(0).required());
    if (std::string_view(list) == "rules") limits.back().most = 1;
  }
  return object("limits", "What the profile must keep to.", std::move(limits)).required();
}

Complaint check_limits(const Field& declared, const Json& profile) {
  if (const auto decoded = declared.decode<Profile>(profile); decoded.children() > decoded.most_children)
    return std::format("has {} children, and its maxManagedResources is {}", decoded.children(), decoded.most_children);
  Complaint complaint;
  for_each_value(profile, declared, "", [&](const Field& field, const Json& value, const std::string& path) {
    if (field.type != Field::Type::List || complaint) return;
    std::string steps = "." + path;
    std::erase_if(steps, [](char c) { return c == '[' || c == ']' || (c >= '0' && c <= '9'); });
    for (const auto& [name, list] : kCaps)
      if (const Json cap = value_at(profile, std::string("/limits/") + name);
          steps.ends_with(std::string(".") + list) && value.size() > cap.get<std::size_t>())
        complaint = std::format("has {} elements in {}, and its {} is {}", value.size(), path, name, cap.dump());
  });
  return complaint;
}

Field word(const char* name, const char* description) { return nonempty(name, description).required(); }
Field words(const char* name, const char* description) { return list(name, description, text()); }
Field labels(const char* name, const char* description) { return map(name, description, text()); }

Field entries(const char* name, const char* description, std::vector<Field> fields) {
  fields.insert(fields.begin(), word("name", "Another name makes another entry.").into(&NamedEntry::name));
  return list(name, description, object(passing_on(&NamedEntry::fields, std::move(fields))))
      .unique_by("name")
      .required();
}

Complaint check_match(const Json& match) {
  const bool tests_null = text_at(match, "/op").starts_with("IS ");
  if (tests_null == value_at(match, "/values").empty()) return std::nullopt;
  return tests_null ? "must have no values for this op" : "must have a value for this op";
}

Field drilldowns(const char* name, const char* description, std::vector<Field> fields) {
  Field match = object("", "Give values unless op tests for null.",
                       {word("property", "Of the entity."),
                        choice("op", "How it is compared.",
                               {"=", "<>", "<", ">", "<=", ">=", "IS NULL", "IS NOT NULL", "STARTS WITH", "CONTAINS"})
                            .required(),
                        words("values", "What it is compared with.")})
                    .checked(check_match);
  fields.insert(fields.begin(), {word("dataSourceUid", "The datasource to open."),
                                 flag("defaultConfig", "Whether it is the default.").required(),
                                 integer("priority", "Lower goes first.").between(0, 2147483647).required(),
                                 list("match", "The entities that it is for.", std::move(match))});
  return entries(name, description, std::move(fields));
}

Field model_rules_field() {
  Field query =
      object({word("query", "In PromQL."), flag("disabled", "Switches it off."),
              labels("labelValues", "Properties, from labels."), labels("literals", "Properties, as they are."),
              text("metricValue", "The property that gets the value.")});
  Field entity =
      object({word("name", "The labels that name it."), word("type", "Such as Service."),
              labels("scope", "The labels of its environment."), labels("lookup", "How other metrics find it."),
              flag("disabled", "Switches it off."), words("enrichedBy", "Queries that add properties."),
              list("definedBy", "Queries that discover it.", std::move(query)).at_least(1).required()});
  return entries("customModelRules", "Entities of your own.",
                 {list("rules", "Its rules.",
                       object({list("entity", "What they define.", std::move(entity)).at_least(1).required()}))
                      .between(1, 1)
                      .required()});
}

Field rule_files_field() {
  Field rule =
      object("", "Give either record or alert.",
             {nonempty("record", "The metric that it writes."), nonempty("alert", "The alert that it raises."),
              word("expr", "In PromQL."), text("duration", "How long it must hold."),
              flag("active", "Whether it runs."), labels("labels", "For its result."),
              labels("annotations", "For people."), words("disableInGroups", "Where it does not run.").distinct()})
          .with_exactly_one_of({"record", "alert"});
  Field group = object({word("name", "Its name."), text("interval", "Such as 1m."),
                        list("rule", "Its rules.", std::move(rule)).at_least(1).required()});
  return entries(
      "promRuleFiles", "Recording and alerting rules.",
      {flag("active", "Whether they run."), list("group", "Its groups.", std::move(group)).at_least(1).required()});
}

Field stack_field() {
  Field filter = object({word("name", "A label."), word("operator", "Such as =~."),
                         words("values", "What it is compared with.").at_least(1).required()});
  Field group = object(
      {text("envLabel", "The label of the environment."), text("envName", "The environment's name."),
       text("siteLabel", "The label of the site."), words("envLabelValues", "The environments to take."),
       words("siteLabelValues", "The sites to take."), list("filter", "Further conditions.", std::move(filter))});
  Field dataset =
      object({word("type", "kubernetes, otel, prometheus or aws."), words("disabledVendors", "What to leave out."),
              list("filterGroup", "What to take.", std::move(group))});
  return object(
      "stack", "Switches Asserts on. Every stack of a namespace is handed the same token.",
      {profile_secret("cloudAccessPolicyTokenSecretRef", "A token with stacks:read, metrics:read and metrics:write.")
           .required(),
       profile_secret("grafanaTokenSecretRef", "A service account's token."),
       list("dataset", "What to discover. Without one, the provider would take all.", std::move(dataset))
           .at_least(1)
           .required()});
}

Field thresholds_field() {
  const auto value = [] { return number("value", "The threshold.").required(); };
  return object("thresholds", "The stack's whole set of custom thresholds.",
                {list("healthThresholds", "On an expression.",
                      object({word("assertionName", "Its name."), word("entityType", "Such as Service."),
                              word("expression", "In PromQL."), text("alertCategory", "Its category.")})),
                 list("requestThresholds", "On requests.",
                      object({word("entityName", "Whose."), word("requestType", "Such as inbound."),
                              word("requestContext", "Such as a path."), value(),
                              choice("assertionName", "What is judged.",
                                     {"RequestRateAnomaly", "ErrorRatioAnomaly", "ErrorRatioBreach", "ErrorBuildup",
                                      "InboundClientErrorAnomaly", "ErrorLogRateBreach", "LatencyAverageAnomaly",
                                      "LatencyAverageBreach", "LatencyP99ErrorBuildup", "LoggerRateAnomaly"})
                                  .required()})),
                 list("resourceThresholds", "On resources.",
                      object({word("resourceType", "Such as container."), word("containerName", "Whose."),
                              word("source", "Such as metrics."),
                              choice("severity", "Of its alert.", {"warning", "critical"}).required(), value(),
                              choice("assertionName", "What is judged.",
                                     {"Saturation", "ResourceRateBreach", "ResourceMayExhaust", "ResourceRateAnomaly"})
                                  .required()}))});
}

Field profile_field() {
  Field profile =
      object("", "Shorten that list, or raise its limit.",
             {word("name", "What a request gives as spec.profile."), limits_field(),
              model_rules_field().into(&Profile::model_rules),
              drilldowns("logConfigs", "How an entity leads to its logs.",
                         {labels("entityPropertyToLogLabelMapping", "From property to label."),
                          text("errorLabel", "The label of errors."), flag("filterBySpanId", "Narrows to a span."),
                          flag("filterByTraceId", "Narrows to a trace.")})
                  .into(&Profile::log_configs),
              drilldowns("profileConfigs", "How it leads to its profiles.",
                         {labels("entityPropertyToProfileLabelMapping", "From property to label.")})
                  .into(&Profile::profile_configs),
              drilldowns("traceConfigs", "How it leads to its traces.",
                         {labels("entityPropertyToTraceLabelMapping", "From property to label.")})
                  .into(&Profile::trace_configs),
              entries("notificationAlertsConfigs", "The assertions that notify.",
                      {labels("matchLabels", "Which they are."), labels("alertLabels", "For their alerts."),
                       text("duration", "How long they must hold."), flag("silenced", "Switches it off.")})
                  .into(&Profile::alerts_configs),
              entries("suppressedAssertionsConfigs", "The assertions that are hidden.",
                      {labels("matchLabels", "Which they are.")})
                  .into(&Profile::suppressions),
              rule_files_field().into(&Profile::rule_files), stack_field().into(&Profile::stack),
              thresholds_field().into(&Profile::thresholds), retired_field().into(&Profile::retired)});
  profile.check = check_limits;
  return profile;
}

}  // namespace

std::int64_t Profile::children() const {
  std::int64_t count = (stack ? 1 : 0) + (thresholds ? 1 : 0);
  for (const Entries* each :
       {&model_rules, &log_configs, &profile_configs, &trace_configs, &alerts_configs, &suppressions, &rule_files})
    count += std::ssize(*each);
  return count;
}

const Section<Profile>& profile_section() {
  static const Section<Profile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("assertsProfiles", "The Asserts configuration that a stack gets.", profile_field()).unique_by("name")}};
  return section;
}

}  // namespace stackvend::asserts
