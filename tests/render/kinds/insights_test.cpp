#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kMl = "GrafanaML", kAsserts = "GrafanaAsserts", kAssistant = "GrafanaAssistantGovernance",
                  kAgents = "GrafanaAgentObservability";

// The profiles of examples/platform, which a test edits by JSON pointer.
struct Profiled : Shop {
  Profiled() { edit("/kind", "GrafanaVendingConfig"); }

  void edit(const std::string& pointer, const Json& value) {
    profiles[Json::json_pointer(pointer)] = value;
    files["platform/insights.yaml"] = emit_yaml(profiles);
  }
  // What is wrong with the policy once it has this value.
  std::string fault_of(const std::string& pointer, const std::string& value) {
    edit(pointer, yaml("[" + value + "]")[0]);
    pass();
    const auto found = std::ranges::find_if(last.diagnostics, [](const Diagnostic& each) {
      return each.severity == Severity::Error && each.where.file.starts_with("platform/");
    });
    return found == last.diagnostics.end() ? "" : to_string(*found);
  }

  Json profiles = yaml(files_in(STACKVEND_SOURCE_DIR "/examples/platform", "").at("insights.yaml"));
};

TEST_CASE_METHOD(Profiled, "M3: a forecast waits for its holidays, and is held alone for a new one") {
  ask(kMl, "shop", "{profile: capacity}");
  CHECK(growth(kMl + "/shop") == Counts{2, 3});
  const Json job = for_provider("Job/shop-job-requests");
  CHECK(job["holidays"] == Json::array({external_name("Holiday/shop-holiday-winter-sale")}));
  CHECK(for_provider("OutlierDetector/shop-outlier-detector-memory")["algorithm"].size() == 1);
  CHECK(for_provider("Holiday/shop-holiday-winter-sale")["description"] == Json(""));
  CHECK(shown(kMl + "/shop")["running"] == yaml("{used: 2, max: 4}"));
  report("Holiday/shop-holiday-winter-sale", "id", nullptr);
  edit("/spec/mlProfiles/0/holidays/1",
       yaml("{name: easter, customPeriods: [{startTime: '2031-04-11T00:00:00Z', endTime: '2031-04-15T00:00:00Z'}]}"));
  edit("/spec/mlProfiles/0/jobs/0/holidayRefs/1", "easter");
  publish();
  CHECK(errors().empty());
  CHECK(for_provider("Job/shop-job-requests") == job);
  settle();
  CHECK(for_provider("Job/shop-job-requests")["holidays"].size() == 2);
}

TEST_CASE_METHOD(Profiled,
                 "M2, M3, A3: a profile that the provider or its caps would not take is refused, with the place") {
  const auto [pointer, value, fault] = GENERATE(table<std::string, std::string, std::string>(
      {{"mlProfiles/0/maxRunningResources", "1", "has 2 jobs and detectors"},
       {"mlProfiles/0/jobs/0/holidayRefs", "[none]", "has no holiday"},
       {"mlProfiles/0/jobs/0/datasourceUid", "null", "datasourceUid: is required"},
       {"mlProfiles/0/outlierDetectors/0/trainingWindow", "1", "is not a known field"},
       {"mlProfiles/0/outlierDetectors/0/algorithm/config", "null", "must have config"},
       {"assertsProfiles/0/limits/maxManagedResources", "8", "has 9 children"},
       {"assertsProfiles/0/limits/maxMatchValuesPerMatch", "0",
        "has 1 elements in logConfigs[0].match[0].values, and its maxMatchValuesPerMatch is 0"},
       {"assertsProfiles/0/limits/maxPromRulesPerGroup", "0", "promRuleFiles[0].group[0].rule"},
       {"assertsProfiles/0/limits/maxRulesPerCustomModelRules", "2", "out of range"},
       {"assertsProfiles/0/logConfigs/0/match/0/op", "IS NULL", "must have no values"},
       {"assertsProfiles/0/promRuleFiles/0/group/0/rule/0/alert", "A", "exactly one of record, alert"},
       {"assertsProfiles/0/treshold", "{}", "Did you mean thresholds"}}));
  CHECK_THAT(fault_of("/spec/" + pointer, value), ContainsSubstring(fault));
}

TEST_CASE_METHOD(Profiled, "M1: a child leaves a profile only once it is retired, also without a cluster") {
  const auto [kind, name, list, logical_name] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{kMl, "capacity", "/spec/mlProfiles/0/jobs", "job-requests"},
       {kAsserts, "services", "/spec/assertsProfiles/0/promRuleFiles", "prom-rule-file-" + sha256_hex("queues")}}));
  ask(kind, "shop", "{profile: " + name + "}");
  settle();
  const FileMap before = manifests();
  cluster_reachable = false;
  edit(list, Json::array());
  publish();
  CHECK(errors() == Strings{"NotRetired spec.profile"});
  CHECK_THAT(status(kind + "/shop").message,
             ContainsSubstring("add " + logical_name) && ContainsSubstring(kind == kMl ? "requests" : "\"queues\""));
  CHECK(manifests() == before);
  cluster_reachable = true;
  edit(list.substr(0, list.rfind('/')) + "/retired", Json::array({logical_name}));
  settle();
  CHECK(status(kind + "/shop").left_behind.size() == 1);
}

TEST_CASE_METHOD(
    Profiled,
    "A1, A2: Asserts is switched on first, no child starts with an external name, and a failure names its entry") {
  const std::string request = kAsserts + "/shop",
                    hidden = "SuppressedAssertionsConfig/shop-suppressed-assertions-config-" +
                             sha256_hex("batch-saturation");
  ask(kAsserts, "shop", "{profile: services}");
  publish();
  CHECK(published(request) == Strings{"stack"});
  CHECK(external_name("Stack.asserts/shop-stack").empty());
  step();
  CHECK(published(request).size() == 9);
  CHECK(external_name(hidden).empty());
  settle();
  CHECK(external_name(hidden) == "batch-saturation");
  CHECK(external_name("Thresholds/shop-thresholds") == "custom_thresholds");
  CHECK(policies(hidden) == kWithoutLateInitialization);
  cluster.set_condition(hidden, "Synced", "False");
  publish();
  CHECK_THAT(status(request).message,
             ContainsSubstring("\"batch-saturation\"") && ContainsSubstring("unable to create"));
  CHECK(errors_of("GrafanaDatasourceAccess", "a",
                  "{datasource: {uid: a, name: a, type: a, authMode: basicAuth, connection: {httpHeadersSecretRef: "
                  "{name: asserts-reader}}}, teams: [{uid: a, id: '1', rules: [a]}]}") ==
        Strings{"SecretNotAllowed spec.datasource.connection.httpHeadersSecretRef.name"});
}

const std::string kRuleProfiles =
    "apiVersion: platform.example.org/v1beta1\nkind: GrafanaAssistantGovernanceConfig\nspec: {ruleProfiles: [{name: "
    "calm, ruleContent: Be calm.}]}\n";

struct Assisted : Shop {
  Assisted() {
    files["platform/assistant.yaml"] = kRuleProfiles;
    ask(kAssistant, "ai",
        R"({termsAcceptance: {accepted: true}, rules: [{name: inert-guidance, profile: calm, scope: tenant}],
        mcpServers: [{name: inert-tools, scope: tenant, configuration: {url: "https://a.invalid", toolPreferences: {read: enabled, write: enabled}, toolApprovalPolicies: {read: auto_approve, drop: ""}}}]})");
  }
  const std::string rule = "Rule/ai-rule-02f9d390", server = "McpServer/ai-mcp-2722ff11";
};

TEST_CASE_METHOD(Assisted,
                 "rules and servers wait until the terms are seen accepted, and each tool asks unless told otherwise") {
  publish();
  cluster.sync(output, now);
  cluster.run_controllers(now + std::chrono::minutes(1));
  report("TermsAcceptance/ai-terms", "accepted", false);
  settle();
  CHECK(published("ai") == Strings{"terms"});
  report("TermsAcceptance/ai-terms", "accepted", true);
  settle();
  CHECK(for_provider(rule) ==
        yaml("{name: inert-guidance, scope: tenant, enabled: true, priority: 0, ruleContent: Be calm.}"));
  CHECK(for_provider(server)["configuration"]["toolApprovalPolicies"] ==
        yaml("{read: auto_approve, write: always_ask, drop: always_ask}"));
  CHECK(shown("ai")["autoApproved"] == yaml("{inert-tools: [read]}"));
}

TEST_CASE_METHOD(Assisted, "T1: the second kind of policy is read under platform/ alone, and is not enough") {
  SECTION("under enabled/") {
    files["enabled/sly/policy.yaml"] = kRuleProfiles;
    pass();
    CHECK(errors() == Strings{"PolicyInEnabled kind"});
  }
  SECTION("alone") {
    files.erase("platform/policy.yaml");
    pass();
    CHECK(errors() == Strings{"PolicyMissing"});
  }
}

TEST_CASE_METHOD(Assisted, "T2: withdrawn terms switch everything off and keep it, whatever the policy lacks") {
  settle();
  const bool profile_is_gone = GENERATE(false, true);
  if (profile_is_gone) files.erase("platform/assistant.yaml");
  ask(kAssistant, "ai",
      "{termsAcceptance: {accepted: false}, rules: [{name: inert-guidance, profile: calm, scope: tenant}, {name: new, "
      "profile: calm, scope: tenant}]}");
  publish();
  CHECK(for_provider("TermsAcceptance/ai-terms")["accepted"] == false);
  CHECK(for_provider(server)["enabled"] == false);
  CHECK(for_provider(rule)["enabled"] == profile_is_gone);
  settle();
  cluster.set_condition(server, "Synced", "False");
  publish();
  CHECK(published("ai").size() == 3);
  CHECK(status("ai").phase == Phase::Ready);
}

TEST_CASE_METHOD(Assisted,
                 "T3, T4, T5: the terms have one owner, what is removed stays enabled, and a scope is fixed") {
  settle();
  CHECK(errors_of(kAssistant, "rival", "{termsAcceptance: {accepted: false}}") ==
        Strings{"AlreadyOwned metadata.name"});
  CHECK(warnings_of(kAssistant, "ai", "{mcpServers: null}") == Strings{"KeepsRunning spec"});
  const std::string for_a_user = "{rules: [{name: inert-guidance, profile: calm, scope: user}]}";
  CHECK(errors_of(kAssistant, "ai", for_a_user) == Strings{"FixedField spec.rules[0].scope"});
  CHECK(warnings_of(kAssistant, "ai", for_a_user) == Strings{"ScopeIsNobody spec.rules[0].scope"});
}

struct Guarded : Shop {
  Guarded() {
    ask(kAgents, "bot",
        R"({workload: {collections: [{name: bad, description: ""}], evaluationRules: [{ruleId: score, evaluatorIds: [quality], match: ""}],
        evaluators: [{evaluatorId: quality, kind: regex, config: "{}", outputKeys: "[]", version: "1"}]},
        guards: {hookRules: [{ruleId: block, blockedTools: [drop_*], redact: []}]}})");
    ask(kAgents, "bot", action("save", "score"));
  }
  static std::string action(const std::string& name, const std::string& rule) {
    return "{guards: {ruleActions: [{name: " + name + ", ruleId: " + rule +
           ", condition: all_evaluators_fail, collectionRefs: [{name: bad}]}]}}";
  }
};

TEST_CASE_METHOD(Guarded,
                 "O4: each part waits for those that it names, and an action outlasts its collection's status") {
  CHECK(growth("bot") == Counts{3, 4, 5});
  const std::string collection = "Collection/bot-collection-" + short_hash("bad");
  CHECK(for_provider(collection) == yaml("{name: bad}"));
  CHECK(for_provider("HookRule/bot-hook-" + short_hash("block")) ==
        yaml("{ruleId: block, blockedTools: [drop_*], enabled: true, shortCircuit: true, phase: preflight, "
             "actionOnFail: deny, priority: 0, selector: all}"));
  CHECK(for_provider("RuleAction/bot-action-save") ==
        yaml("{ruleId: score, condition: all_evaluators_fail, enabled: true, collectionIds: ['" +
             external_name(collection) + "']}"));
  const FileMap before = manifests();
  report(collection, "id", nullptr);
  publish();
  CHECK(manifests() == before);
}

TEST_CASE_METHOD(Guarded, "O1, O2, O3, T4: each ID has one owner, and an action has a valid name and one rule") {
  settle();
  CHECK(errors_of(kAgents, "rival", "{guards: {hookRules: [{ruleId: block, blockedTools: [a]}]}}") ==
        Strings{"AlreadyOwned metadata.name"});
  CHECK(errors_of(kAgents, "other", "{guards: {hookRules: [{ruleId: score, blockedTools: [a]}]}}").empty());
  CHECK(errors_of(kAgents, "bot", action("Save_All", "score")) ==
        Strings{"InvalidValue spec.guards.ruleActions[0].name"});
  CHECK(errors_of(kAgents, "bot", action("save", "elsewhere")) ==
        Strings{"FixedField spec.guards.ruleActions[0].ruleId"});
  CHECK(warnings_of(kAgents, "bot", "{guards: {hookRules: null}}") == Strings{"KeepsRunning spec"});
}

TEST_CASE_METHOD(Guarded, "what the provider would reject of an agent's rules is refused") {
  const auto [patch, error] = GENERATE(table<std::string, std::string>(
      {{"{guards: {hookRules: [{ruleId: a}]}}", "MissingField spec.guards.hookRules[0]"},
       {"{guards: {hookRules: [{ruleId: a, blockedTools: [a], match: '[]'}]}}",
        "InvalidValue spec.guards.hookRules[0].match"},
       {"{guards: {hookRules: [{ruleId: a, blockedTools: [a], priority: 1.5}]}}",
        "WrongType spec.guards.hookRules[0].priority"},
       {"{workload: {evaluationRules: [{ruleId: score, evaluatorIds: [a], selector: conversation}]}}",
        "InvalidValue spec.workload.evaluationRules[0].minIdleSeconds"},
       {"{workload: {collections: [{name: bad, description: 'a '}]}}",
        "InvalidValue spec.workload.collections[0].description"},
       {"{workload: {collections: []}}", "UnknownReference spec.guards.ruleActions[0].collectionRefs"}}));
  CHECK(errors_of(kAgents, "bot", patch) == Strings{error});
}

}  // namespace
}  // namespace stackvend::test
