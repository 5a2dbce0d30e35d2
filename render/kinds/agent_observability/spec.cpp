#include <format>

#include "render/base/text.hpp"
#include "render/kinds/agent_observability/agents.hpp"

namespace stackvend {
namespace agents {
namespace {

using namespace field;

Field key(const char* name, const char* description) {
  return text(name, description)
      .between(1, 190)
      .matching("^[a-zA-Z0-9._-]+$", "letters, digits, dots, hyphens and underscores")
      .required();
}

Field trimmed(Field field) {
  return std::move(field).matching(R"(^(\S([\s\S]*\S)?)?$)", "text with no space at either end");
}

Field names(const char* name, const char* description, double most, Field element = text()) {
  return list(name, description, std::move(element).between(1, 190)).at_most(most).distinct();
}

Field json_text(const char* name, const char* description, Json::value_t type) {
  return text(name, description).checked([type](const std::string& given) -> Complaint {
    if (given.empty() || Json::parse(given, nullptr, false).type() == type) return std::nullopt;
    return std::string("must hold a JSON ") + Json(type).type_name();
  });
}

Field selector(const char* own, const char* usual) {
  return choice("selector", "The generations that it looks at.",
                {"user_visible_turn", "all_assistant_generations", "tool_call_steps", "errored_generations", own})
      .otherwise(usual)
      .into(&Part::selector);
}

Field enabled() {
  return flag("enabled", "Set it to false before you remove the entry.").otherwise(true).into(&Part::enabled);
}
Field description() { return text("description", "For people.").at_most(1024).into(&Part::description); }
Field match() {
  return json_text("match", "Further conditions, as a string of JSON.", Json::value_t::object)
      .at_most(8192)
      .into(&Part::match);
}

Field parts(const char* name, const char* purpose, const char* unique, std::vector<Field> passed_on,
            std::vector<Field> others) {
  std::vector<Field> fields = passing_on(&Part::fields, std::move(passed_on), std::move(others));
  std::ranges::stable_partition(fields, [&](const Field& each) { return each.is_required; });
  return list(name, purpose, object(std::move(fields))).at_most(100).unique_by(unique);
}

Field workload_field() {
  return object(
      "workload", "How the agent's output is judged.",
      {parts("collections", "Where conversations are saved.", "name",
             {trimmed(text("name", "Another name makes another one.")).between(1, 190).required().into(&Part::key)},
             {trimmed(description())})
           .into(&AgentObservability::collections),
       parts("evaluators", "Each judges one thing. An edit of config or outputKeys in Grafana goes unseen.",
             "evaluatorId",
             {key("evaluatorId", "Its ID in the stack.").into(&Part::key),
              choice("kind", "How it judges.", {"llm_judge", "json_schema", "regex", "heuristic"}).required(),
              json_text("config", "As a string of JSON.", Json::value_t::object).between(2, 32768).required(),
              json_text("outputKeys", "What it gives, as a string of JSON.", Json::value_t::array)
                  .between(2, 32768)
                  .required(),
              text("version", "In quotes.").between(1, 64).required()},
             {description()})
           .into(&AgentObservability::evaluators),
       parts(
           "evaluationRules", "Each gives a sample to evaluators.", "ruleId",
           {key("ruleId", "Its ID in the stack.").into(&Part::key),
            names("evaluatorIds", "Their order counts when sequential.", 100)
                .at_least(1)
                .required()
                .into(&Part::evaluators),
            enabled(),
            choice("executionMode", "How its evaluators run.", {"parallel", "sequential"}).otherwise("parallel"),
            selector("conversation", "user_visible_turn"),
            number("sampleRate", "From 0 to 1.").between(0, 1).otherwise(0.01),
            integer("minIdleSeconds", "For the selector conversation, which needs it.")
                .at_least(0)
                .into(&Part::idle_seconds),
            names("filterableTagKeys", "Not for the selector conversation.", 10, trimmed(text())).into(&Part::tag_keys),
            names("alertRuleUids", "The alert rules that follow it.", 100)},
           {match()})
           .into(&AgentObservability::evaluation_rules)});
}

Field guards_field() {
  Field redaction =
      object({text("regex", "What to hide.").between(1, 4096).required(), text("id", "For people.").at_most(190)});
  return object(
      "guards",
      "What stands in the agent's way. Any author can write these, so give them a request and reviewers of their own.",
      {parts("hookRules", "Give each evaluatorIds, blockedTools or redact.", "ruleId",
             {key("ruleId", "Its ID in the stack.").into(&Part::key), enabled(),
              flag("shortCircuit", "Stops at its first failure.").otherwise(true),
              choice("phase", "Before or after the model.", {"preflight", "postflight"}).otherwise("preflight"),
              choice("actionOnFail", "What a failure does.", {"deny", "warn"}).otherwise("deny"),
              integer("priority", "Lower goes first.").otherwise(0), selector("all", "all"),
              names("evaluatorIds", "Those that must pass.", 100).into(&Part::evaluators),
              names("blockedTools", "Globs.", 100).into(&Part::blocked_tools),
              list("redact", "In this order.", std::move(redaction)).at_most(100).into(&Part::redactions)},
             {match()})
           .into(&AgentObservability::hooks),
       parts(
           "ruleActions", "Each saves conversations to collections.", "name",
           {key("ruleId", "An evaluation rule. It cannot change under one name.").into(&Part::rule),
            choice("condition", "When it acts.", {"all_evaluators_pass", "all_evaluators_fail"}).required(), enabled()},
           {object_name("name", "It is part of its child's name.").at_most(190).required().into(&Part::key),
            list("collectionRefs", "Collections of this request.",
                 object({key("name", "Its name.").into(&CollectionRef::name)}))
                .between(1, 50)
                .distinct()
                .required()
                .into(&Part::collections)})
           .into(&AgentObservability::actions)});
}

bool declares(const std::vector<Part>& list, const std::string& name) {
  return std::ranges::count(list, name, &Part::key) > 0;
}

void warn_unless_declared(const std::vector<std::string>& keys, const std::vector<Part>& list, const std::string& field,
                          Findings& findings) {
  for (const std::string& name : keys)
    if (!declares(list, name) && !findings.failed_at(field))
      findings.warn("UnknownReference", field, "this request does not declare " + in_quotes(name),
                    "Make sure that the stack has it.");
}

Renderer admit(const Admission& in) {
  auto request = in.spec.as<AgentObservability>();
  Findings& findings = in.findings;
  for (std::size_t i = 0; i < request.evaluation_rules.size(); ++i) {
    const Part& rule = request.evaluation_rules[i];
    const std::string path = std::format("spec.workload.evaluationRules[{}]", i);
    const bool awaits_silence = rule.selector == "conversation";
    warn_unless_declared(rule.evaluators, request.evaluators, path + ".evaluatorIds", findings);
    if (awaits_silence != rule.idle_seconds.has_value())
      findings.error("InvalidValue", path + ".minIdleSeconds", "goes with the selector conversation, and with no other",
                     "Give both or neither.");
    if (awaits_silence && !rule.tag_keys.empty())
      findings.error("ForbiddenField", path + ".filterableTagKeys", "is not for the selector conversation",
                     "Remove it.");
  }
  for (std::size_t i = 0; i < request.hooks.size(); ++i) {
    const Part& hook = request.hooks[i];
    const std::string path = std::format("spec.guards.hookRules[{}]", i);
    warn_unless_declared(hook.evaluators, request.evaluators, path + ".evaluatorIds", findings);
    if (hook.evaluators.empty() && hook.blocked_tools.empty() && hook.redactions.empty())
      findings.error("MissingField", path, "guards against nothing", "Give evaluatorIds, blockedTools or redact.");
  }
  for (std::size_t i = 0; i < request.actions.size(); ++i) {
    const std::string path = std::format("spec.guards.ruleActions[{}]", i);
    warn_unless_declared({request.actions[i].rule}, request.evaluation_rules, path + ".ruleId", findings);
    for (const CollectionRef& each : request.actions[i].collections)
      if (!declares(request.collections, each.name))
        findings.error("UnknownReference", path + ".collectionRefs",
                       in_quotes(each.name) + " is no collection of this request",
                       "Add it under workload.collections.");
  }
  return request;
}

std::vector<Lingering> lingering_rules(const Spec& spec) {
  const auto request = spec.as<AgentObservability>();
  std::vector<Lingering> all;
  for (const auto& [list, noun] : {std::pair(&request.hooks, "the guard "),
                                   {&request.evaluation_rules, "the evaluation rule "},
                                   {&request.actions, "the action "}})
    for (const Part& part : *list) all.push_back(Lingering::switchable(noun + part.key, part.enabled));
  return all;
}

}  // namespace
}  // namespace agents

Kind agent_observability_kind() {
  return {.name = "GrafanaAgentObservability",
          .spec = field::object("spec",
                                "Guards on an AI agent's requests, and the evaluation of its output. The stack needs "
                                "the plugin grafana-agento11y-app.",
                                {stack_ref(), agents::workload_field(), agents::guards_field()}),
          .admit = agents::admit,
          .lingering = agents::lingering_rules};
}

}  // namespace stackvend
