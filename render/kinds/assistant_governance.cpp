#include <format>

#include "render/base/text.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

struct RuleProfile {
  std::string content;
};

const Section<RuleProfile>& rule_profile_section() {
  using namespace field;
  static const Section<RuleProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("ruleProfiles", "The texts that the Assistant's rules may have.",
                object({nonempty("name", "What a rule gives as its profile.").required(),
                        nonempty("ruleContent", "What the Assistant is told.").required().into(&RuleProfile::content)}))
               .unique_by("name")}};
  return section;
}

// A rule or an MCP server.
struct AssistantPart {
  std::string name;
  enum class Scope { Tenant, User } scope = Scope::Tenant;
  bool enabled = true;
  Json fields = Json::object();

  std::string profile;
  std::optional<std::string> content;  // none while its profile is missing

  std::string url, builtin_id;
  std::map<std::string, std::string> preferences, approvals;

  // Grafana's own default is not relied on.
  std::map<std::string, std::string> spelt_out_approvals() const {
    std::map<std::string, std::string> all = approvals;
    for (const auto& [tool, preference] : preferences) all.try_emplace(tool);
    for (auto& [tool, approval] : all)
      if (approval.empty()) approval = "always_ask";
    return all;
  }

  Json configuration() const {
    Json json = {{"toolPreferences", preferences}, {"toolApprovalPolicies", spelt_out_approvals()}};
    if (!url.empty()) json["url"] = url;
    if (!builtin_id.empty()) json["builtinId"] = builtin_id;
    return json;
  }
};

struct AssistantGovernance {
  bool accepted = false;
  std::vector<AssistantPart> rules, servers;

  void render(Rendering& out) const {
    out.claim(in_stack("the Assistant's terms", out));
    const Gate open = out.require_references();
    const Child terms = child_named(types::kTerms, "terms", out, "terms");
    out.want(terms, open, [&] { return clearable({{"accepted", accepted}}, out); });
    const std::optional<std::string> observed = out.look(terms).fact(types::kTerms.accepted);
    out.show("terms") = {{"requested", accepted}, {"observed", observed ? Json(observed == "true") : Json()}};
    if (!accepted && !out.current(terms))
      out.not_ready({false, "TermsPending", "Waiting for " + name_of(terms) + " to be Synced as rendered."});

    const Gate agreed = open && Gate::following("terms accepted", accepted && observed == "true",
                                                Blocker::on("", terms, " to report that the terms are accepted"));
    for (const AssistantPart& rule : rules)
      want_part(child_named(types::kAssistantRule, "rule-" + short_hash(rule.name), out), rule,
                Gate::holding("", rule.content.has_value(), {"its profile"}) && agreed,
                {{"ruleContent", rule.content.value_or("")}}, out);
    for (const AssistantPart& server : servers) {
      const std::string hash = short_hash(server.name);
      want_part({"mcp-server-" + hash, &types::kMcpServer, out.name() + "-mcp-" + hash}, server, agreed,
                {{"configuration", server.configuration()}}, out);
      for (const auto& [tool, approval] : server.approvals)
        if (approval == "auto_approve") out.show("autoApproved")[server.name].push_back(tool);
    }
  }

  // Withdrawn terms keep each object, and so its ID, and switch it off.
  void want_part(Child child, const AssistantPart& part, const Gate& gate, Json fields, Rendering& out) const {
    if (!accepted && !out.published(child) && !out.look(child).present()) return;
    child.optional = child.may_be_unsynced = !accepted;
    fields.update(part.fields);
    fields["enabled"] = accepted && part.enabled;
    out.want(out.following_id(std::move(child)), gate, [&] { return clearable(fields, out); });
  }
};

void warn_of_scope(const AssistantPart& part, const std::string& path, Findings& findings) {
  if (part.scope == AssistantPart::Scope::User)
    findings.warn("ScopeIsNobody", path + ".scope", "user means the stack's service account, and no person",
                  "Use tenant.");
}

Renderer admit_assistant(const Admission& in) {
  auto request = in.spec.as<AssistantGovernance>();
  for (std::size_t i = 0; i < request.rules.size(); ++i) {
    AssistantPart& rule = request.rules[i];
    const std::string path = std::format("spec.rules[{}]", i);
    warn_of_scope(rule, path, in.findings);
    // The policy must never block a withdrawal.
    Findings unheard = in.findings;
    if (const auto profile = in.policy.required_entry(rule_profile_section(), rule.profile,
                                                      request.accepted ? in.findings : unheard, path + ".profile"))
      rule.content = profile->content;
  }
  for (std::size_t i = 0; i < request.servers.size(); ++i) {
    const std::string path = std::format("spec.mcpServers[{}]", i), &url = request.servers[i].url;
    warn_of_scope(request.servers[i], path, in.findings);
    if (!url.empty() && !url.starts_with("https://"))
      in.findings.warn("InsecureUrl", path + ".configuration.url", "is not https, so its headers travel in clear",
                       "Use https.");
  }
  return request;
}

std::vector<Lingering> lingering_parts(const Spec& spec) {
  const auto request = spec.as<AssistantGovernance>();
  std::vector<Lingering> all;
  all.reserve(request.rules.size() + request.servers.size());
  for (const AssistantPart& rule : request.rules)
    all.push_back(Lingering::switchable("the rule " + in_quotes(rule.name), request.accepted && rule.enabled));
  for (const AssistantPart& server : request.servers)
    all.push_back(
        Lingering::switchable("the MCP server " + in_quotes(server.name), request.accepted && server.enabled));
  return all;
}

Field assistant_parts(const char* name, const char* description, std::vector<std::string> applications,
                      std::vector<Field> passed_on, Field own) {
  using namespace field;
  passed_on.insert(
      passed_on.begin(),
      {text("name", "Another name makes another one.").between(1, 190).required().into(&AssistantPart::name),
       choice("scope", "It cannot change under one name.", {"tenant", "user"}).required().into(&AssistantPart::scope),
       text("description", "For people.").at_most(1024),
       flag("enabled", "Set it to false before you remove the entry.").otherwise(true).into(&AssistantPart::enabled),
       list("applications", "Where it applies. Taking this out keeps the old list; [all] resets it.",
            choice("", "", std::move(applications)))
           .distinct()});
  return list(name, description, object(passing_on(&AssistantPart::fields, std::move(passed_on), {std::move(own)})))
      .at_most(50)
      .unique_by("name");
}

}  // namespace

Kind assistant_governance_kind() {
  using namespace field;
  Field configuration = object(
      "configuration", "Where it is, and what it may do.",
      {text("url", "Its address.").at_most(2048).into(&AssistantPart::url),
       text("builtinId", "For one that Grafana provides.").at_most(190).into(&AssistantPart::builtin_id),
       map("toolPreferences", "By tool.", choice("", "", {"enabled", "disabled"})).into(&AssistantPart::preferences),
       map("toolApprovalPolicies", "By tool; always_ask for one that only toolPreferences names.",
           choice("", "", {"auto_approve", "always_ask", ""}))
           .into(&AssistantPart::approvals)});
  return {
      .name = "GrafanaAssistantGovernance",
      .spec = object(
          "spec", "Accepts or withdraws the Assistant's terms for a stack, and gives it rules and MCP servers.",
          {stack_ref(),
           object("termsAcceptance", "One request decides this for a stack.",
                  {flag("accepted", "false also switches every rule and server off.")
                       .required()
                       .into(&AssistantGovernance::accepted)})
               .required(),
           assistant_parts("rules", "What the Assistant is told.",
                           {"assistant", "loop", "infrastructure_memory", "all"},
                           {integer("priority", "Lower goes first.").at_least(0).otherwise(0)},
                           text("profile", "An entry of the policy's ruleProfiles.")
                               .between(1, 63)
                               .matching("^[a-z0-9][a-z0-9-]*$", "lower-case letters, digits and hyphens")
                               .required()
                               .into(&AssistantPart::profile))
               .into(&AssistantGovernance::rules),
           assistant_parts("mcpServers", "The tools that it may call.", {"assistant", "loop", "all"},
                           {object("customHeadersSecretRef", "Each key of this Secret is a header.", {named_secret()})},
                           std::move(configuration))
               .into(&AssistantGovernance::servers)}),
      .policy = {&rule_profile_section()},
      .admit = admit_assistant,
      .lingering = lingering_parts};
}

}  // namespace stackvend
