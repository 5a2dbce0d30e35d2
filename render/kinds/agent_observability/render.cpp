#include "render/base/text.hpp"
#include "render/kinds/agent_observability/agents.hpp"
#include "render/provider/types.hpp"

namespace stackvend::agents {
namespace {

using Children = std::map<std::string, Child>;  // by key

void want_part(const Child& child, const Part& part, const Gate& gate, Rendering& out, Json fields = Json::object()) {
  fields.update(part.fields);
  if (!part.description.empty()) fields["description"] = part.description;
  if (!part.match.empty()) fields["match"] = part.match;
  out.want(child, gate, [&] { return clearable(fields, out); });
}

Child hashed_child(const ResourceType& type, const std::string& side, const std::string& sort, const Part& part,
                   const Rendering& out) {
  Child child = child_named(type, sort + "-" + short_hash(part.key), out);
  child.logical_name.insert(0, side + "-");
  return child;
}

// What this request does not declare may exist elsewhere, and is not waited for.
Gate when_declared_are_ready(const char* gate, const std::vector<std::string>& keys, const Children& declared,
                             const Rendering& out) {
  std::vector<const Child*> needed;
  for (const std::string& key : keys)
    if (declared.contains(key)) needed.push_back(&declared.at(key));
  return out.when_ready(gate, needed);
}

}  // namespace

void AgentObservability::render(Rendering& out) const {
  const Gate open = out.require_references();
  Children made_collections, made_evaluators, made_rules, made_hooks;
  for (const Part& part : collections)
    want_part(made_collections[part.key] =
                  out.following_id(hashed_child(types::kCollection, "workload", "collection", part, out)),
              part, open, out);

  const auto want_owned = [&](const std::vector<Part>& parts, const ResourceType& type, const char* side,
                              const std::string& sort, Children& made) {
    for (const Part& part : parts) {
      Child& child = made[part.key] = hashed_child(type, side, sort, part, out);
      child.external_name = part.key;
      out.claim(in_stack("the " + type.kind + " " + part.key, out));
      want_part(child, part,
                part.evaluators.empty()
                    ? open
                    : open && when_declared_are_ready("evaluators ready", part.evaluators, made_evaluators, out),
                out);
    }
  };
  want_owned(evaluators, types::kEvaluator, "workload", "evaluator", made_evaluators);
  want_owned(hooks, types::kHookRule, "guard", "hook", made_hooks);
  want_owned(evaluation_rules, types::kEvaluationRule, "workload", "evaluation-rule", made_rules);

  for (const Part& action : actions) {
    Gate gate = open;
    Json ids = Json::array();
    for (const CollectionRef& each : action.collections) {
      const Child& collection = made_collections.at(each.name);
      gate = gate && Gate::on_id("", collection, collection.external_name.has_value());
      ids.push_back(collection.external_name.value_or(""));
    }
    want_part(
        out.following_id({"guard-action-" + action.key, &types::kRuleAction, out.name() + "-action-" + action.key}),
        action, gate && when_declared_are_ready("rule ready", {action.rule}, made_rules, out), out,
        {{"collectionIds", ids}});
  }
}

}  // namespace stackvend::agents
