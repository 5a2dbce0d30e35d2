#include "render/kinds/alerting/rule_groups.hpp"

#include <format>

#include "render/base/text.hpp"

namespace stackvend::alerting {
namespace {

using namespace field;

Complaint check_model(const std::string& model) {
  return Json::accept(model) ? std::nullopt : Complaint("must hold JSON");
}

Field query_field() {
  return object(
      {text("refId", "What the condition and other queries call it.").between(1, 64).required().into(&Query::ref_id),
       nonempty("datasourceUid", "Its datasource; \"-100\", in quotes, for an expression.").required(),
       text("model", "The query, as a string of JSON.").checked(check_model).required(),
       list(
           "relativeTimeRange", "The time that it covers.",
           object({integer("from", "Seconds before now.").required(), integer("to", "Seconds before now.").required()}))
           .between(1, 1)
           .required(),
       text("queryType", "As the datasource defines it.")});
}

Field rule_field(Field notification) {
  return object(passing_on(
      &Rule::fields,
      {text("name", "Its title.").between(1, 190).required(),
       text("uid", "Its UID in the stack; Grafana chooses one if left out.").at_most(190).into(&Rule::uid),
       text("condition", "The refId of the query that decides.").between(1, 64).required().into(&Rule::condition),
       list("data", "Its queries and expressions.", query_field()).between(1, 10).required().into(&Rule::queries),
       map("labels", "For routing. Templates reach Grafana as written.", text()),
       map("annotations", "For people. Templates reach Grafana as written.", text()),
       text("noDataState", "OK, NoData, KeepLast or Alerting.").into(&Rule::no_data_state),
       text("execErrState", "OK, Error, KeepLast or Alerting.").into(&Rule::error_state),
       text("for", "How long the condition must hold, such as 5m."),
       flag("isPaused", "Set it before you remove the group.").into(&Rule::paused)},
      {std::move(notification)}));
}

void check_rule(const Rule& rule, const std::string& path, Findings& findings) {
  if (rule.uid == kExpiryWarningName)
    findings.error("ReservedName", path + ".uid", "belongs to the stack's own expiry warning", "Choose another.");
  if (rule.uid.size() > 40) warn_of_rejection(path + ".uid", "has more than 40 characters", findings);
  if (!matches(rule.no_data_state, "^(OK|NoData|KeepLast|Alerting)$"))
    warn_of_rejection(path + ".noDataState", "is none of OK, NoData, KeepLast and Alerting", findings);
  if (!matches(rule.error_state, "^(OK|Error|KeepLast|Alerting)$"))
    warn_of_rejection(path + ".execErrState", "is none of OK, Error, KeepLast and Alerting", findings);
}

}  // namespace

Field rule_groups_field(bool needs_interval, Field notification) {
  Field interval =
      integer("intervalSeconds", "How often its rules are evaluated.").between(1, 86400).into(&RuleGroup::interval);
  return list("ruleGroups", "One that is taken off this list keeps firing: pause its rules first.",
              object({dns_label("name", "Its name, after the request's prefix.").required().into(&RuleGroup::name),
                      text("folderUid", "A folder that exists. It cannot change while the group keeps its name.")
                          .between(1, 190)
                          .matching("^[a-zA-Z0-9_-]+$", "letters, digits, hyphens and underscores")
                          .required()
                          .into(&RuleGroup::folder),
                      needs_interval ? std::move(interval).required() : std::move(interval).otherwise(60),
                      list("rules", "Its alert rules.", rule_field(std::move(notification)))
                          .between(1, 100)
                          .required()
                          .into(&RuleGroup::rules)}))
      .at_most(20)
      .unique_by("name");
}

Field matcher_field(const char* operator_key) {
  return object({text("label", "A label's name.").between(1, 190).required(),
                 choice(operator_key, "How it is compared. Write it in quotes.", {"=", "!=", "=~", "!~"}).required(),
                 text("value", "A value or a regular expression.").at_most(1024).required()});
}

std::vector<Field> email_fields(Field addresses, double longest_message) {
  return {std::move(addresses).required(), text("subject", "A template.").at_most(4096),
          text("message", "A template.").at_most(longest_message), flag("singleEmail", "Sends one mail to all."),
          flag("disableResolveMessage", "Sends nothing when an alert ends.")};
}

std::string rule_path(std::size_t group, std::size_t rule) {
  return std::format("spec.ruleGroups[{}].rules[{}]", group, rule);
}

bool names_its_condition(const Rule& rule) {
  return std::ranges::count(rule.queries, rule.condition, &Query::ref_id) > 0;
}

void warn_of_rejection(const std::string& field, const std::string& message, Findings& findings) {
  if (!findings.failed_at(field))
    findings.warn("GrafanaRejects", field, message,
                  "Grafana is likely to reject it, and the request is then Degraded.");
}

void check_rule_groups(const std::vector<RuleGroup>& groups, const std::vector<RuleGroup>& accepted,
                       const std::string& prefix, Findings& findings) {
  std::set<std::string> uids;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const RuleGroup& group = groups[i];
    const std::string path = std::format("spec.ruleGroups[{}]", i);
    if (prefix + group.name == kExpiryWarningName)
      findings.error("ReservedName", path + ".name", "would be the stack's own group " + prefix + group.name,
                     "Choose another.");
    if (const auto before = std::ranges::find(accepted, group.name, &RuleGroup::name);
        before != accepted.end() && before->folder != group.folder)
      findings.error("Immutable", path + ".folderUid", "cannot change; it was accepted as " + in_quotes(before->folder),
                     "Pause the group's rules, and then give it a new name in the new folder.");
    for (std::size_t k = 0; k < group.rules.size(); ++k) {
      const Rule& rule = group.rules[k];
      check_rule(rule, rule_path(i, k), findings);
      if (!rule.uid.empty() && !uids.insert(rule.uid).second)
        findings.error("Repeated", rule_path(i, k) + ".uid", "is also that of an earlier rule", "Give each its own.");
    }
  }
}

std::vector<Lingering> lingering_groups(const std::vector<RuleGroup>& groups) {
  std::vector<Lingering> all;
  all.reserve(groups.size());
  for (const RuleGroup& group : groups)
    all.push_back({"the rule group " + group.name, !std::ranges::all_of(group.rules, &Rule::paused),
                   "keeps evaluating and notifying",
                   "Set isPaused on its rules, wait until that is applied, and then remove it."});
  return all;
}

Claim name_claim(const std::string& noun, const std::string& name, const Rendering& out) {
  return in_stack("the " + noun + " " + name, out);
}

Child claim_rule_group(const RuleGroup& group, const std::string& prefix, Rendering& out) {
  const std::string name = group.folder + ":" + prefix + group.name;
  out.claim(name_claim("rule group", name, out));
  for (const Rule& rule : group.rules)
    if (!rule.uid.empty()) out.claim(name_claim("alert rule", Json(rule.uid).dump(), out));
  // The provider would read a leading number as an organization.
  return child_named(types::kRuleGroup, "rule-group-" + group.name, out,
                     matches(group.folder, "^-?[0-9]+$") ? "0:" + name : name);
}

Json rule_group_fields(const RuleGroup& group, const std::string& prefix) {
  Json rules = Json::array();
  for (const Rule& rule : group.rules) {
    rules.push_back(rule.fields);
    if (!rule.notification) continue;
    Json settings = rule.notification->fields;
    settings["contactPoint"] = prefix + rule.notification->contact_point;
    for (const std::string& timing : rule.notification->mute_timings)
      settings["muteTimings"].push_back(prefix + timing);
    rules.back()["notificationSettings"] = one(std::move(settings));
  }
  return {
      {"name", prefix + group.name}, {"folderUid", group.folder}, {"intervalSeconds", group.interval}, {"rule", rules}};
}

}  // namespace stackvend::alerting
