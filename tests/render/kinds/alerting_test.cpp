#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kBundle = "GrafanaAlertingBundle", kRouting = "GrafanaAlertingRouting";

// One group with one rule, each with a patch merged in.
std::string groups(const std::string& rule_patch, const std::string& group_patch = "{}") {
  Json rule = yaml(
      R"({name: Down, condition: A, data: [{refId: A, datasourceUid: "-100", model: "{}", relativeTimeRange: [{from: 0, to: 0}]}]})");
  rule.merge_patch(yaml(rule_patch));
  Json group = {{"name", "main"}, {"folderUid", "alerts"}, {"intervalSeconds", 60}, {"rules", Json::array({rule})}};
  group.merge_patch(yaml(group_patch));
  return Json{{"ruleGroups", Json::array({group})}}.dump();
}

std::string notifying(const std::string& more = "", const std::string& group_patch = "{}") {
  return groups("{notificationSettings: {contactPoint: ops}, " + more + "}", group_patch);
}

struct Bundled : Shop {
  explicit Bundled(const std::string& provenance = "enforced") {
    ask(kBundle, "web", "{provenance: " + provenance + R"(,
      contactPoints: [{name: ops, email: {addresses: [ops@example.org]}}], muteTimings: [{name: never, intervals: []}],
      messageTemplates: [{name: title, template: '{{ define "t" }}{{ .Status }}{{ end }}'}],
      inhibitionRules: [{uid: calm, equal: [], sourceMatchers: [{label: a, type: "=", value: b}], targetMatchers: [{label: a, type: "!=", value: ""}]}]})");
    ask(kBundle, "web", notifying());
  }
};

TEST_CASE_METHOD(Bundled, "L5: a bundle's group waits for the receivers that it names, and is held without them") {
  ask(kBundle, "web", groups("{notificationSettings: {contactPoint: ops, muteTimings: [never], groupWait: 30s}}"));
  CHECK(growth(kBundle + "/web") == Counts{4, 5});
  CHECK(status("web").phase == Phase::Ready);
  CHECK(external_name("RuleGroup/web-rule-group-main") == "alerts:web-main");
  const Json before = for_provider("RuleGroup/web-rule-group-main");
  CHECK(before["rule"][0]["notificationSettings"] ==
        yaml("[{contactPoint: web-ops, muteTimings: [web-never], groupWait: 30s}]"));
  cluster.set_condition("ContactPoint/web-contact-point-ops", "Ready", "False");
  ask(kBundle, "web", notifying("for: 1h"));
  publish();
  CHECK(for_provider("RuleGroup/web-rule-group-main") == before);
}

TEST_CASE_METHOD(Bundled,
                 "L1, L2: empty lists are left out, nothing is late-initialized, and an interval has a default") {
  ask(kBundle, "web", notifying("labels: {}", "{intervalSeconds: null}"));
  settle();
  CHECK(for_provider("MuteTiming/web-mute-timing-never") == yaml("{name: web-never, disableProvenance: false}"));
  CHECK(for_provider("InhibitionruleV1Beta1/web-inhibition-rule-calm") ==
        yaml(R"({metadata: {uid: web-calm}, options: {managerIdentity: crossplane-web},
      spec: {sourceMatchers: [{label: a, type: "=", value: b}], targetMatchers: [{label: a, type: "!=", value: ""}]}})"));
  const Json group = for_provider("RuleGroup/web-rule-group-main");
  CHECK(group["intervalSeconds"] == 60);
  CHECK_FALSE(group["rule"][0].contains("labels"));
  for (const ChildStatus& child : status("web").children)
    CHECK(policies(child.key.kind + "/" + child.key.name) == kWithoutLateInitialization);
  CHECK(errors_of(kBundle, "web", "{muteTimings: [{name: never, intervals: [{weekday: [monday], years: [2030]}]}]}") ==
        Strings{"UnknownField spec.muteTimings[0].intervals[0].weekday",
                "WrongType spec.muteTimings[0].intervals[0].years[0]"});
  CHECK(errors_of(kBundle, "web", notifying("data: [{refId: A, datasourceUid: -100, model: {a: 1}}]")).size() == 3);
}

TEST_CASE_METHOD(Bundled, "template text arrives unchanged") {
  ask(kBundle, "web", notifying(R"(annotations: {summary: '{{ $labels.instance }} is "down" ${x} {{- end }}'})"));
  settle();
  CHECK(for_provider("RuleGroup/web-rule-group-main")["rule"][0]["annotations"]["summary"] ==
        R"({{ $labels.instance }} is "down" ${x} {{- end }})");
  CHECK(for_provider("MessageTemplate/web-message-template-title")["template"] ==
        R"({{ define "t" }}{{ .Status }}{{ end }})");
}

TEST_CASE("L3: createOnly seeds once, cannot become enforced, and says that an edit does nothing") {
  Bundled world("createOnly");
  world.settle();
  CHECK(world.manifest("ContactPoint/web-contact-point-ops")["spec"] ==
        yaml(R"({forProvider: {}, managementPolicies: [Create, Observe, Update],
      initProvider: {name: web-ops, disableProvenance: true, email: [{addresses: [ops@example.org]}]}, providerConfigRef: {kind: ProviderConfig, name: shop}})"));
  CHECK(world.errors_of(kBundle, "web", "{provenance: enforced}") == Strings{"Immutable spec.provenance"});
  CHECK(world.warnings_of(kBundle, "web", notifying("for: 1h")) == Strings{"CreateOnlyEdit spec.ruleGroups[0]"});
}

TEST_CASE_METHOD(Bundled, "L4: a group's folder is checked and fixed, and is never read as an organization") {
  CHECK(errors_of(kBundle, "web", notifying("", "{folderUid: 'a:b'}")) ==
        Strings{"InvalidValue spec.ruleGroups[0].folderUid"});
  ask(kBundle, "web", notifying("", "{folderUid: '42'}"));
  settle();
  CHECK(external_name("RuleGroup/web-rule-group-main") == "0:42:web-main");
  CHECK(errors_of(kBundle, "web", notifying()) == Strings{"Immutable spec.ruleGroups[0].folderUid"});
  CHECK(errors_of(kBundle, "web", notifying("", "{name: moved}")).empty());
}

TEST_CASE_METHOD(Bundled, "L6: what Grafana would reject gets a warning") {
  const auto [patch, field] = GENERATE(table<std::string, std::string>(
      {{"{condition: B}", "condition"},
       {"{uid: " + std::string(41, 'u') + "}", "uid"},
       {"{noDataState: Ok}", "noDataState"},
       {"{execErrState: NoData}", "execErrState"},
       {"{notificationSettings: {groupBy: [alertname]}}", "notificationSettings.groupBy"}}));
  Json rule = yaml("{notificationSettings: {contactPoint: ops}}");
  rule.merge_patch(yaml(patch));
  CHECK(warnings_of(kBundle, "web", groups(rule.dump())) ==
        Strings{"GrafanaRejects spec.ruleGroups[0].rules[0]." + field});
  CHECK(warnings_of(kBundle, "web", groups("{notificationSettings: {contactPoint: ops, groupBy: ['...']}}")).empty());
}

TEST_CASE_METHOD(Bundled, "L15: dropping a group that fires gets a warning, and it is listed as left behind") {
  settle();
  CHECK(warnings_of(kBundle, "web", "{ruleGroups: null}") == Strings{"KeepsRunning spec"});
  SECTION("with its request") {
    drop(kBundle, "web");
    pass();
    CHECK(warnings() == Strings{"KeepsRunning spec"});
    settle();
    CHECK(status("web").left_behind.size() == 5);
  }
  SECTION("unless it is paused") {
    ask(kBundle, "web", notifying("isPaused: true"));
    settle();
    CHECK(warnings_of(kBundle, "web", "{ruleGroups: null}").empty());
  }
}

TEST_CASE_METHOD(Bundled, "each name in Grafana has one owner") {
  ask(kBundle, "web", notifying("uid: mine"));
  ask(kBundle, "web", "{muteTimings: [{name: a-b}]}");
  settle();
  const Strings owned{"AlreadyOwned metadata.name"};
  CHECK(errors_of(kBundle, "web-a", "{provenance: enforced, muteTimings: [{name: b}]}") == owned);
  ask(kBundle, "other", "{provenance: enforced, contactPoints: [{name: ops, email: {addresses: [a@example.org]}}]}");
  CHECK(errors_of(kBundle, "other", notifying("uid: mine")) == owned);
  CHECK(errors_of(kBundle, "other", notifying("uid: stack-expiry-warning")) ==
        Strings{"ReservedName spec.ruleGroups[0].rules[0].uid"});
  CHECK(errors_of(kBundle, "other", groups("{notificationSettings: {contactPoint: opz}}")) ==
        Strings{"UnknownReference spec.ruleGroups[0].rules[0].notificationSettings.contactPoint"});
}

struct Routed : Shop {
  Routed() {
    ask(kRouting, "shop",
        R"({defaultContactPoint: inbox, contactPoints: [{name: inbox, email: {addresses: [a@example.org]}}]})");
  }
};

TEST_CASE_METHOD(Routed,
                 "L5, L16: receivers come before the tree and the tree before rules, and a new tree is announced") {
  ask(kRouting, "shop", groups("{}"));
  pass();
  CHECK(warnings() == Strings{"ReplacesPolicyTree spec"});
  CHECK(growth(kRouting + "/shop") == Counts{1, 2, 3});
  CHECK(warnings().empty());
  CHECK(external_name("RuleGroup/shop-rule-group-main") == "alerts:shop-routing-main");
  CHECK(for_provider("NotificationPolicy/shop-notification-policy") ==
        yaml("{contactPoint: shop-routing-inbox, groupBy: [alertname, grafana_folder]}"));
  CHECK(policies("NotificationPolicy/shop-notification-policy") == kWithoutLateInitialization);
  ask(kRouting, "shop",
      R"({routes: [{name: a, contactPoint: inbox, continue: false, groupBy: [], matchers: [{label: a, match: "=~", value: b}]}]})");
  settle();
  CHECK(for_provider("NotificationPolicy/shop-notification-policy")["policy"] ==
        yaml(R"([{contactPoint: shop-routing-inbox, continue: false, matcher: [{label: a, match: "=~", value: b}]}])"));
}

TEST_CASE_METHOD(Routed, "a routing request keeps its six rules") {
  const auto [patch, error] = GENERATE(table<std::string, std::string>(
      {{"{contactPoints: [{name: inbox}]}", "InvalidValue spec.contactPoints[0]"},
       {"{routes: [{name: a, contactPoint: b, matchers: [{label: a, match: '=', value: b}]}]}",
        "UnknownReference spec.routes[0].contactPoint"},
       {"{contactPoints: [{name: inbox, onCallRef: {name: shop}}, {name: idle, onCallRef: {name: shop}}]}",
        "UnusedContactPoint spec.contactPoints[1].name"},
       {groups("{condition: B}"), "UnknownReference spec.ruleGroups[0].rules[0].condition"},
       {notifying(), "ForbiddenField spec.ruleGroups[0].rules[0].notificationSettings"},
       {"{contactPoints: [{name: inbox, onCallRef: {name: other}}]}",
        "ForeignReference spec.contactPoints[0].onCallRef.name"},
       {"{contactPoints: [{name: inbox, email: {addresses: [nobody]}}]}",
        "InvalidValue spec.contactPoints[0].email.addresses[0]"}}));
  CHECK(errors_of(kRouting, "shop", patch) == Strings{error});
}

}  // namespace
}  // namespace stackvend::test
