#include <absl/strings/ascii.h>

#include <format>

#include "render/base/text.hpp"
#include "render/kinds/alerting/rule_groups.hpp"

namespace stackvend {
namespace alerting {
namespace {

// A contact point, mute timing, template or inhibition rule.
struct Part {
  std::string name;
  Json fields = Json::object();
  std::string text;  // of a template
};

struct Bundle {
  Reconcile provenance = Reconcile::Enforced;
  std::vector<Part> contact_points, mute_timings, templates, inhibitions;
  std::vector<RuleGroup> groups;

  void render(Rendering& out) const {
    const Gate open = out.require_references();
    const std::string prefix = out.name() + "-";
    const auto want_parts = [&](const std::vector<Part>& parts, const ResourceType& type, std::string noun,
                                const auto& shape) {
      for (const Part& part : parts) out.claim(name_claim(noun, prefix + part.name, out));
      std::ranges::replace(noun, ' ', '-');
      std::map<std::string, Child> children;
      for (const Part& part : parts) {
        const Child& child = children[part.name] = child_named(type, noun + "-" + part.name, out, prefix + part.name);
        out.want(child, open, [&] { return spec_of(shape(prefix + part.name, part.fields), out); });
      }
      return children;
    };
    const auto named = [&](const std::string& name, Json fields) {
      fields["name"] = name;
      return with_provenance(std::move(fields));
    };
    const auto receivers =
        want_parts(contact_points, types::kContactPoint, "contact point",
                   [&](const std::string& name, const Json& email) { return named(name, {{"email", one(email)}}); });
    const auto timings = want_parts(mute_timings, types::kMuteTiming, "mute timing", named);
    want_parts(templates, types::kMessageTemplate, "message template", named);
    want_parts(inhibitions, types::kInhibitionRule, "inhibition rule", [&](const std::string& uid, const Json& fields) {
      return Json{{"metadata", {{"uid", uid}}},
                  {"options", {{"managerIdentity", "crossplane-" + out.name()}}},
                  {"spec", fields}};
    });
    for (const RuleGroup& group : groups) {
      // Grafana rejects a rule that names what it does not have yet.
      std::set<const Child*> needed;
      for (const Rule& rule : group.rules) {
        needed.insert(&receivers.at(rule.notification->contact_point));
        for (const std::string& timing : rule.notification->mute_timings) needed.insert(&timings.at(timing));
      }
      std::vector<const Child*> in_order(needed.begin(), needed.end());
      std::ranges::sort(in_order, {}, &Child::name);
      out.want(claim_rule_group(group, prefix, out), open && out.when_ready("receivers ready", in_order).as_holding(),
               [&] { return spec_of(with_provenance(rule_group_fields(group, prefix)), out); });
    }
  }

  Json with_provenance(Json fields) const {
    fields["disableProvenance"] = provenance == Reconcile::CreateOnly;
    return fields;
  }

  Json spec_of(Json fields, const Rendering& out) const {
    return managed_by_mode(out.stack(), Json::object(), provenance, without_empties(std::move(fields)),
                           Management::Share);
  }
};

void check_notification(const Bundle& bundle, const Notification& settings, const std::string& path,
                        Findings& findings) {
  const auto require_part = [&](const std::string& name, const std::vector<Part>& parts, const std::string& field,
                                const char* list) {
    if (std::ranges::count(parts, name, &Part::name) == 0)
      findings.error("UnknownReference", path + field, in_quotes(name) + " is not among this bundle's " + list,
                     "Correct the name, or add it there.");
  };
  require_part(settings.contact_point, bundle.contact_points, ".contactPoint", "contactPoints");
  for (const std::string& timing : settings.mute_timings)
    require_part(timing, bundle.mute_timings, ".muteTimings", "muteTimings");
  const auto groups_by = [&](const char* label) { return std::ranges::count(settings.group_by, label) > 0; };
  if (!settings.group_by.empty() && !groups_by("...") && !(groups_by("alertname") && groups_by("grafana_folder")))
    warn_of_rejection(path + ".groupBy", "has neither ... nor both alertname and grafana_folder", findings);
}

void warn_of_idle_edits(const Bundle& bundle, const Bundle& accepted, Findings& findings) {
  const auto compare = [&](const char* list, auto member, const auto& content) {
    for (std::size_t i = 0; i < (bundle.*member).size(); ++i)
      for (const auto& before : accepted.*member)
        if (const auto& now = (bundle.*member)[i]; before.name == now.name && content(before) != content(now))
          findings.warn("CreateOnlyEdit", std::format("spec.{}[{}]", list, i),
                        "was seeded already, so this edit does not reach Grafana",
                        "Make it in Grafana, or give this entry a new name.");
  };
  const auto fields = [](const Part& part) { return part.fields; };
  compare("contactPoints", &Bundle::contact_points, fields);
  compare("muteTimings", &Bundle::mute_timings, fields);
  compare("messageTemplates", &Bundle::templates, fields);
  compare("inhibitionRules", &Bundle::inhibitions, fields);
  compare("ruleGroups", &Bundle::groups, [](const RuleGroup& group) { return rule_group_fields(group, ""); });
}

Renderer admit_bundle(const Admission& in) {
  auto bundle = in.spec.as<Bundle>();
  const Bundle accepted = in.accepted ? in.accepted->as<Bundle>() : Bundle();
  const std::string prefix = in.id.name + "-";
  check_rule_groups(bundle.groups, accepted.groups, prefix, in.findings);
  for (std::size_t i = 0; i < bundle.groups.size(); ++i)
    for (std::size_t k = 0; k < bundle.groups[i].rules.size(); ++k) {
      const Rule& rule = bundle.groups[i].rules[k];
      check_notification(bundle, *rule.notification, rule_path(i, k) + ".notificationSettings", in.findings);
      if (!names_its_condition(rule))
        warn_of_rejection(rule_path(i, k) + ".condition", "is the refId of none of the rule's data", in.findings);
    }
  for (std::size_t i = 0; i < bundle.inhibitions.size(); ++i)
    if (const std::string uid = prefix + bundle.inhibitions[i].name; uid.size() > 40)
      warn_of_rejection(std::format("spec.inhibitionRules[{}].uid", i),
                        "gives the UID " + uid + ", of more than 40 characters", in.findings);
  if (bundle.provenance == Reconcile::CreateOnly) warn_of_idle_edits(bundle, accepted, in.findings);
  // The provider trims a template too, and its plan is then invalid.
  for (Part& each : bundle.templates) each.fields["template"] = absl::StripAsciiWhitespace(each.text);
  return bundle;
}

using namespace field;

Field parts_field(const char* name, const char* description, const char* key, std::vector<Field> fields) {
  return list(name, description,
              object(passing_on(&Part::fields, std::move(fields),
                                {dns_label(key, "Grafana has it after the request's name and a hyphen.")
                                     .required()
                                     .into(&Part::name)})))
      .at_most(20)
      .unique_by(key);
}

Field interval_field() {
  return object(
      {list("times", "Parts of the day.",
            object({text("start", "Such as \"22:00\".").required(), text("end", "Such as \"24:00\".").required()})),
       list("weekdays", "Such as saturday, or monday:friday.", text()),
       list("daysOfMonth", "Such as \"1\", or \"-1\" for the last.", text()),
       list("months", "Such as december.", text()), list("years", "Such as \"2030\".", text()),
       text("location", "A time zone; UTC if left out.")});
}

Field notification_field() {
  return object("notificationSettings", "Where its alerts go.",
                passing_on(
                    &Notification::fields,
                    {list("groupBy", "Labels; give alertname and grafana_folder among them.", text().between(1, 190))
                         .at_most(20)
                         .into(&Notification::group_by),
                     text("groupWait", "Such as 30s."), text("groupInterval", "Such as 5m."),
                     text("repeatInterval", "Such as 4h.")},
                    {text("contactPoint", "One of this bundle's.")
                         .between(1, 63)
                         .required()
                         .into(&Notification::contact_point),
                     list("muteTimings", "Of this bundle's.", text().between(1, 63))
                         .at_most(20)
                         .into(&Notification::mute_timings)}))
      .required()
      .into(&Rule::notification);
}

Field bundle_schema() {
  const auto matchers = [](const char* name, const char* description) {
    return list(name, description, matcher_field("type")).between(1, 50).required();
  };
  Field email = object(
      "email", "The mail that it sends.",
      email_fields(list("addresses", "Its recipients.", text().between(3, 254).addressed()).between(1, 50), 4096));
  Field contact_points = parts_field("contactPoints", "Where alerts go.", "name", {});
  contact_points.members.front().members.push_back(std::move(email).required().into(&Part::fields));
  return object("spec", "Alert rules that name their own receiver, with what they need.",
                {stack_ref(),
                 choice("provenance", "enforced locks them in Grafana and puts them back; createOnly seeds them once.",
                        {"enforced", "createOnly"})
                     .required()
                     .immutable()
                     .into(&Bundle::provenance),
                 std::move(contact_points).into(&Bundle::contact_points),
                 parts_field("muteTimings", "When nothing is sent.", "name",
                             {list("intervals", "Any of these mutes.", interval_field()).at_most(50)})
                     .into(&Bundle::mute_timings),
                 parts_field("messageTemplates", "For contact points.", "name",
                             {text("template", "The names that it defines are shared by the whole stack.")
                                  .between(1, 16384)
                                  .required()
                                  .into(&Part::text)})
                     .into(&Bundle::templates),
                 parts_field("inhibitionRules", "Alerts that silence others.", "uid",
                             {matchers("sourceMatchers", "The alerts that silence."),
                              matchers("targetMatchers", "The alerts that are silenced."),
                              list("equal", "Labels in which the two must agree.", text().between(1, 190)).at_most(20)})
                     .at_most(50)
                     .into(&Bundle::inhibitions),
                 rule_groups_field(false, notification_field()).into(&Bundle::groups)});
}

}  // namespace
}  // namespace alerting

Kind alerting_bundle_kind() {
  using namespace alerting;
  return {.name = "GrafanaAlertingBundle",
          .spec = bundle_schema(),
          .admit = admit_bundle,
          .lingering = [](const Spec& spec) { return lingering_groups(spec.as<Bundle>().groups); }};
}

}  // namespace stackvend
