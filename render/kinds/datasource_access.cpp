#include <absl/strings/str_replace.h>

#include <format>

#include "render/base/text.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

const std::string kRulesOfTeam = "rules of team ";
const std::string kCoveredTeam = "covered team ";

struct QueryingTeam {
  std::string uid;
  std::string id;
  std::vector<std::string> rules;
};

// As Go writes JSON. The provider compares this text with its own, and would send any other again at each poll.
std::string in_go_spelling(const Json& json) {
  return absl::StrReplaceAll(
      json.dump(),
      {{"<", "\\u003c"}, {">", "\\u003e"}, {"&", "\\u0026"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}});
}

// A team that may query and has no rule sees everything, so its rules come before its grant and go after it.
struct DatasourceAccess {
  std::string uid;
  std::string name;
  std::string type;
  Json connection = Json::object();
  std::vector<QueryingTeam> teams;  // sorted by UID once admitted

  void render(Rendering& out) const {
    const Child source{"datasource", &types::kDataSource, uid, uid},
        rules{"lbac-rules", &types::kLabelRules, uid + "-lbac", uid},
        grants{"permissions", &types::kDataSourcePermission, uid + "-permissions", uid};
    out.claim(datasource_claim("UID", uid, out.stack()));
    out.claim(datasource_claim("name", name, out.stack()));
    const Gate open = out.require_references(), exists = open && out.when_ready("datasource ready", {&source});
    out.want(source, open, [&] {
      Json fields = connection;
      fields.update({{"uid", uid}, {"name", name}, {"type", type}, {"basicAuthEnabled", true}});
      return managed(out.stack(), std::move(fields));
    });

    const std::vector<std::string> leaving =
        render_rules(rules, exists, out.current(grants, grants_spec(teams, out)), out);
    std::vector<QueryingTeam> covered;
    std::vector<std::string> waiting;
    for (const QueryingTeam& team : teams) {
      if (out.current(rules) || out.recall(kCoveredTeam + team.uid)) {
        out.remember(kCoveredTeam + team.uid, "true");
        covered.push_back(team);
      } else {
        waiting.push_back(team.uid);
      }
    }
    // Taking over a live list must not take grants away from teams that keep them.
    const bool would_cut = !waiting.empty() && !out.published(grants) && out.look(grants).present();
    out.want(grants, Gate::holding("", !would_cut, Blocker::on("", rules, " to be Synced as rendered")) && exists,
             [&] { return grants_spec(covered, out); });
    if (!waiting.empty())
      out.not_ready({false, "TeamsWaiting",
                     "Waiting for the rules of " + join_some(waiting) + " to be in force, before they may query."});
    if (!leaving.empty())
      out.not_ready({false, "TeamsWaiting",
                     "Waiting for " + join_some(leaving) + " to lose the right to query, before their rules go."});
  }

  // Returns the removed teams whose rules stay.
  std::vector<std::string> render_rules(const Child& child, const Gate& gate, bool grants_are_final,
                                        Rendering& out) const {
    std::map<std::string, Json> rules;
    std::vector<std::string> leaving;
    for (const QueryingTeam& team : teams) rules.emplace(team.uid, team.rules);
    if (!grants_are_final)
      for (const auto& [team, last] : out.remembered().under(kRulesOfTeam))
        if (rules.emplace(team, Json::parse(last)).second) leaving.push_back(team);
    for (const auto& [team, own] : rules) out.remember(kRulesOfTeam + team, own.dump());
    out.want(child, gate,
             [&] { return managed(out.stack(), {{"datasourceUid", uid}, {"rules", in_go_spelling(rules)}}); });
    return leaving;
  }

  Json grants_spec(const std::vector<QueryingTeam>& granted, const Rendering& out) const {
    Json fields = {{"datasourceUid", uid}, {"datasourceType", type}};
    for (const QueryingTeam& team : granted)
      fields["permissions"].push_back({{"teamId", team.id}, {"permission", "Query"}});
    return managed(out.stack(), std::move(fields), Management::Share);
  }
};

Complaint check_json_data(const std::string& data) {
  if (matches(data, "httpHeaderName|teamHttpHeaders"))
    return "must not hold httpHeaderName or teamHttpHeaders, which the provider writes";
  return data.empty() || Json::parse(data, nullptr, false).is_object()
             ? std::nullopt
             : Complaint("must be empty or hold a JSON object");
}

Renderer admit_datasource(const Admission& in) {
  auto access = in.spec.as<DatasourceAccess>();
  if (access.uid != in.id.name)
    in.findings.error("NameMismatch", "spec.datasource.uid", "differs from metadata.name, " + in_quotes(in.id.name),
                      "Make the two equal.");
  if (!matches(access.uid, "^[^.]{0,40}$"))
    in.findings.warn("GrafanaRejects", "spec.datasource.uid", "has a dot, or more than 40 characters",
                     "Grafana is likely to reject it, and the request is then Degraded.");
  std::set<std::string> ids;
  for (std::size_t i = 0; i < access.teams.size(); ++i)
    if (!ids.insert(access.teams[i].id).second)
      in.findings.error("Repeated", std::format("spec.teams[{}].id", i), "is also that of an earlier team",
                        "Keep one of them.");
  const Json before = in.accepted ? in.accepted->as<DatasourceAccess>().connection : Json::object();
  for (const auto& [key, value] : before.items())
    if (!access.connection.contains(key)) warn_of_unset_field("spec.datasource.connection", key, in.findings);
  std::ranges::sort(access.teams, {}, &QueryingTeam::uid);
  return access;
}

}  // namespace

Kind datasource_access_kind() {
  using namespace field;
  Field connection =
      object("connection", "How Grafana reaches it. A member that is taken out keeps its value there.",
             {choice("accessMode", "Who sends the queries.", {"proxy", "direct"}),
              text("url", "Its address.").between(1, 2048),
              text("basicAuthUsername", "For basic authentication.").at_most(190),
              text("databaseName", "If it has several.").at_most(190),
              text("username", "For the datasource itself.").at_most(190),
              flag("isDefault", "Whether new panels start with it."),
              text("jsonDataEncoded", "Its settings, as a string of JSON.").at_most(65536).checked(check_json_data),
              named_secret_key("secureJsonDataEncodedSecretRef", "Its secret settings, as JSON."),
              object("httpHeadersSecretRef", "Each key of this Secret is a header.", {named_secret()})});
  Field team = object({text("uid", "The team's UID.")
                           .between(1, 190)
                           .matching("^[a-zA-Z0-9._-]+$", "letters, digits, dots, hyphens and underscores")
                           .required()
                           .into(&QueryingTeam::uid),
                       text("id", "The same team's ID, in quotes. Nothing checks that the two belong together.")
                           .at_most(19)
                           .matching("^[1-9][0-9]*$", "digits")
                           .required()
                           .into(&QueryingTeam::id),
                       list("rules", "Label selectors; it sees what any of them matches.", text().between(1, 2048))
                           .between(1, 100)
                           .distinct()
                           .required()
                           .into(&QueryingTeam::rules)});
  return {.name = "GrafanaDatasourceAccess",
          .spec = object(
              "spec", "A datasource, with the teams that may query it and the labels that each may see.",
              {stack_ref(),
               object("datasource", "One that has this UID already is taken over, and its grants are replaced.",
                      {text("uid", "It must equal metadata.name.")
                           .between(1, 63)
                           .matching("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$",
                                     "lower-case letters, digits, and inner hyphens and dots")
                           .required()
                           .immutable()
                           .into(&DatasourceAccess::uid),
                       text("name", "Its name in Grafana.").between(1, 190).required().into(&DatasourceAccess::name),
                       datasource_type().immutable().into(&DatasourceAccess::type),
                       choice("authMode", "Label rules need this.", {"basicAuth"}).required(),
                       std::move(connection).into(&DatasourceAccess::connection)})
                   .required(),
               list("teams", "All that may query it.", std::move(team))
                   .between(1, 100)
                   .unique_by("uid")
                   .required()
                   .into(&DatasourceAccess::teams)}),
          .admit = admit_datasource};
}

}  // namespace stackvend
