// What a stack request puts inside its stack.
#include <format>

#include "render/base/text.hpp"
#include "render/kinds/stack/stack.hpp"
#include "render/kit/pipeline.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

// OnCall's templates are Jinja, and those of Grafana Alerting are Go's with Grafana's own functions.
constexpr const char* kOnCallEvent = "{{ payload | tojson }}";
constexpr const char* kAlerts = "{{ .Alerts | data.ToJSON }}";

// A child named <slug>-<logical name>.
Child child_of(const Stack& stack, const std::string& logical_name, const ResourceType& type,
               std::optional<std::string> external_name = std::nullopt) {
  return {logical_name, &type, stack.slug + "-" + logical_name, std::move(external_name)};
}

void render_plugin(const Stack& stack, const Plugin& plugin, const Gate& gate, Rendering& out) {
  Child child{"plugin-" + plugin.slug, &types::kPlugin, stack.slug + "-" + plugin.slug};
  std::optional<std::string> observed = out.look(child).fact(types::kPlugin.installed_version);
  if (observed == "latest") observed.reset();
  // The provider cannot change a version in place, so `latest` sticks to what it first resolved to.
  const auto installed = out.known(child.logical_name + "-version", observed);
  const std::string version = plugin.version == "latest" ? installed.value_or("latest") : plugin.version;
  if (installed == version) child.settled_field = "version";
  if (installed && *installed != version && !out.surroundings().observed.assumed())
    out.findings().warn(
        "PluginVersionChanged", std::format("spec.plugins[{}].version", &plugin - stack.plugins.data()),
        "another version of " + plugin.slug + " is installed, and the provider cannot change it in place",
        "Take it off the list, uninstall it in Grafana, and then add it with the new version.");
  out.want(child, gate, [&] {
    return managed(stack.organization_provider,
                   {{"cloudStackRef", {{"name", stack.slug}}}, {"slug", plugin.slug}, {"version", version}});
  });
}

void render_baseline(const Stack& stack, const Gate& gate, Rendering& out) {
  for (const BaselineDashboard& dashboard : kBaselineDashboards) {
    const std::string role = dashboard.name, name = stack.slug + "-" + role;
    out.want({role + "-folder", &types::kFolder, name, dashboard.folder_uid}, gate,
             [&] { return managed(stack.slug, {{"title", dashboard.title}, {"uid", dashboard.folder_uid}}); });
    out.want({role + "-dashboard", &types::kDashboard, name, dashboard.uid}, gate, [&] {
      return managed_by_mode(stack.slug, {{"folderRef", {{"name", name}}}, {"overwrite", true}}, stack.dashboards,
                             {{"configJson", dashboard_json(dashboard, stack)}});
    });
  }
  out.want({"organization-preferences", &types::kPreferences, stack.slug + "-preferences"}, gate, [&] {
    return managed_by_mode(stack.slug, Json::object(), stack.home_preference, {{"homeDashboardUid", "vending-home"}},
                           Management::Share);
  });
}

void render_products(const Stack& stack, const Gate& gate, Rendering& out) {
  const auto spec = [&] {
    return managed(stack.slug, {{"metadata", {{"uid", "global"}}}, {"spec", {{"enabled", true}}}});
  };
  if (stack.application_observability)
    out.want(child_of(stack, "application-observability", types::kApplicationProduct, "global"), gate, spec);
  if (stack.kubernetes_observability)
    out.want(child_of(stack, "kubernetes-observability", types::kKubernetesProduct, "global"), gate, spec);
  if (stack.database_observability)
    out.want(child_of(stack, "database-observability", types::kDatabaseProduct, "global"), gate, spec);
}

void render_report(const Stack& stack, const MonthlyReport& report, const Gate& gate, Rendering& out) {
  out.want(child_of(stack, "monthly-report", types::kReport), gate, [&] {
    // Spreads a fleet's reports over the day, in slots of ten minutes.
    const unsigned minute = fnv1a_32(stack.slug) % 144 * 10;
    const Json last_month = {{"from", "now-1M/M"}, {"to", "now-1M/M"}};
    const Json schedule = {{"frequency", "monthly"},
                           {"startTime", std::format("2020-01-01T{:02}:{:02}:00", minute / 60, minute % 60)},
                           {"timezone", "UTC"}};
    return managed(stack.slug, {{"name", "Monthly usage report for " + stack.slug},
                                {"dashboards", one({{"uid", "vending-billing"}, {"timeRange", one(last_month)}})},
                                {"message", "Please find the previous month's usage report attached."},
                                {"recipients", report.recipients},
                                {"replyTo", report.reply_to},
                                {"schedule", one(schedule)},
                                {"formats", Json::array({"pdf", "csv"})},
                                {"includeTableCsv", true}});
  });
}

void render_incident_relay(const Stack& stack, const IncidentProfile& relay, const std::string& environment,
                           const Gate& gate, Rendering& out) {
  const auto secret = [&] { return Json{{"name", relay.authorization.name}, {"key", relay.authorization.key}}; };
  const auto payload = [&](const char* key, const char* expression) {
    return template_object({{"environment", template_literal(environment)}, {key, expression}});
  };
  for (const std::string state : {"firing", "resolved"})
    out.want(child_of(stack, "incident-oncall-" + environment + "-" + state, types::kWebhook), gate, [&] {
      return managed_by_mode(stack.slug,
                             {{"name", "Incident relay " + environment + " " + state},
                              {"url", relay.url},
                              {"httpMethod", "POST"},
                              {"authorizationHeaderSecretRef", secret()},
                              {"triggerType", state == "firing" ? "escalation" : "resolve"}},
                             stack.incident.template_mode, {{"data", payload("event", kOnCallEvent)}});
    });
  out.want(child_of(stack, "incident-alerting-" + environment, types::kContactPoint), gate, [&] {
    const Json webhook = {{"url", relay.url},
                          {"httpMethod", "POST"},
                          {"authorizationScheme", "Bearer"},
                          {"authorizationCredentialsSecretRef", secret()},
                          {"payload", one({{"template", payload("alerts", kAlerts)}})}};
    return managed(stack.slug, {{"name", "Incident relay " + environment}, {"webhook", one(webhook)}});
  });
}

void render_golden_slo(const Stack& stack, const GoldenSlo& slo, const Gate& gate, Rendering& out) {
  Child datasource = child_of(stack, "golden-slo-datasource", types::kDataSource, slo.datasource_uid);
  datasource.observe_only = true;
  out.want(datasource, gate, [&] { return managed(stack.slug, Json::object(), Management::Observe); });

  const std::uint64_t hash = fnv1a_64(stack.namespace_ + "/" + stack.slug + "/" + stack.usage);
  const Child child = child_of(stack, "golden-slo", types::kSlo,
                               std::format("00000000-0000-5000-8000-{:012x}", hash & 0xFFFF'FFFF'FFFFULL));
  const auto uid = out.known("sloDatasourceUid", out.look(datasource).fact(types::kDataSource.uid),
                             out.look(child).fact(types::kSlo.datasource_uid));
  out.want(child, gate && Gate::holding("datasource found", uid.has_value(), Blocker::on("the UID of ", datasource)),
           [&] {
             const Json ratio = {{"successMetric", slo.success_metric}, {"totalMetric", slo.total_metric}};
             return managed(stack.slug, Json::object(), Management::Keep,
                            {{"name", slo.name},
                             // The provider rejects an SLO without a description.
                             {"description", slo.description.empty() ? slo.name : slo.description},
                             {"objectives", one({{"value", slo.objective}, {"window", slo.window}})},
                             {"query", one({{"type", "ratio"}, {"ratio", one(ratio)}})},
                             {"alerting", one({{"fastburn", one(Json::object())}, {"slowburn", one(Json::object())}})},
                             {"destinationDatasource", one({{"uid", *uid}})},
                             {"uuid", *child.external_name}});
           });
}

void render_retention(const Stack& stack, const RetentionProfile& profile, const Gate& gate, Rendering& out) {
  const Child child = child_of(stack, "retention-fanout", types::kPipeline, stack.slug + "-retention-fanout");
  out.want(child, gate, [&] {
    return managed(stack.slug, pipeline(child.name, profile.config_type, profile.contents, profile.matchers));
  });
}

}  // namespace

void render_content(const Stack& stack, const StackGates& gates, Rendering& out) {
  for (const Plugin& plugin : stack.plugins) render_plugin(stack, plugin, gates.created, out);
  if (stack.baseline) render_baseline(stack, gates.serving, out);
  render_products(stack, gates.serving, out);
  render_sso(stack, gates.serving, out);
  if (stack.report.enabled) render_report(stack, stack.report, gates.serving, out);
  if (stack.relay)
    for (const char* environment : {"test", "production"})
      render_incident_relay(stack, *stack.relay, environment, gates.serving, out);
  if (stack.slo) render_golden_slo(stack, *stack.slo, gates.serving, out);
  if (stack.retention) render_retention(stack, *stack.retention, gates.serving, out);
}

}  // namespace stackvend
