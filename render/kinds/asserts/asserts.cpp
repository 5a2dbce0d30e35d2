#include "render/base/text.hpp"
#include "render/kinds/asserts/profile.hpp"
#include "render/kit/retired.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace asserts {
namespace {

// No child has an external name at first. With one the provider would read before it creates, and some reads never
// say that nothing is there.
struct Asserts {
  std::string profile_name;
  Profile profile;

  void render(Rendering& out) const {
    Gate gate = out.require_references().as_holding();
    const auto want = [&](const ResourceType& type, const std::string& logical_name, const Json& fields) {
      Child child = out.following_id(child_named(type, logical_name, out));
      out.want(child, gate, [&] { return clearable(fields, out); });
      return child;
    };
    if (profile.stack) {
      const Child stack = want(types::kAssertsStack, "stack", *profile.stack);
      gate = gate && out.when_ready("Asserts on", {&stack}).as_holding();
    }
    if (profile.thresholds) want(types::kThresholds, "thresholds", *profile.thresholds);
    const auto want_all = [&](const Entries& entries, const ResourceType& type, const std::string& prefix,
                              const std::string& advice = "") {
      for (const NamedEntry& entry : entries) {
        const Child child = want(type, prefix + "-" + sha256_hex(entry.name), entry.fields);
        note_entry(child, entry.name, out);
        out.explain_failure(child, "It is the profile's entry " + in_quotes(entry.name) + "." + advice);
      }
    };
    want_all(profile.model_rules, types::kModelRules, "custom-model-rules");
    want_all(profile.log_configs, types::kLogConfig, "log-config");
    want_all(profile.profile_configs, types::kProfileConfig, "profile-config");
    want_all(profile.trace_configs, types::kTraceConfig, "trace-config");
    want_all(profile.alerts_configs, types::kAlertsConfig, "notification-alerts-config");
    want_all(profile.suppressions, types::kSuppression, "suppressed-assertions-config",
             " The provider may be unable to create one: make one of that name in Grafana, and it is adopted.");
    want_all(profile.rule_files, types::kPromRuleFile, "prom-rule-file");
    refuse_unretired(profile.retired, out);
    out.show("resources") = {{"used", profile.children()}, {"max", profile.most_children}};
    out.note_use("Asserts resources", profile.children(), static_cast<double>(profile.most_children));
  }
};

Renderer admit(const Admission& in) {
  require_named_after_stack(in);
  auto request = in.spec.as<Asserts>();
  request.profile = in.policy.required_entry(profile_section(), request.profile_name, in.findings, "spec.profile")
                        .value_or(Profile());
  for (const Json& dataset : value_at(request.profile.stack.value_or(Json::object()), "/dataset"))
    if (const std::string type = text_at(dataset, "/type"); !matches(type, "^(kubernetes|otel|prometheus|aws)$"))
      in.findings.warn("GrafanaRejects", "spec.profile",
                       "its dataset " + in_quotes(type) + " is of no type that is documented",
                       "Ask the platform team to check the profile.");
  return request;
}

}  // namespace
}  // namespace asserts

Kind asserts_kind() {
  using namespace field;
  return {.name = "GrafanaAsserts",
          .spec = object(
              "spec", "The Asserts (Knowledge Graph) configuration of a platform profile. It is named after its stack.",
              {stack_ref(), dns_label("profile", "An entry of the policy's assertsProfiles.")
                                .required()
                                .into(&asserts::Asserts::profile_name)}),
          .policy = {&asserts::profile_section()},
          .admit = asserts::admit};
}

}  // namespace stackvend
