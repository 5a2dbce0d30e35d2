// The three dashboards that a stack starts with. They hold no free request text, so Markdown needs no escaping.
#include <format>

#include "render/kinds/stack/stack.hpp"

namespace stackvend {
namespace {

struct Grid {
  int x, y, width, height;
};

Json panel(const char* type, const char* title, Grid grid) {
  return {{"type", type},
          {"title", title},
          {"gridPos", {{"x", grid.x}, {"y", grid.y}, {"w", grid.width}, {"h", grid.height}}}};
}

// Stands for the one text of a dashboard that differs from stack to stack.
constexpr std::string_view kOwnText = "<own text>";

Json markdown(const char* title, Grid grid) {
  Json text = panel("text", title, grid);
  text["options"] = {{"mode", "markdown"}, {"content", kOwnText}};
  return text;
}

// Every Grafana Cloud stack has this datasource, with its organization's usage and billing metrics.
Json usage(const char* type, const char* title, Grid grid, const char* query, const char* unit) {
  Json graph = panel(type, title, grid);
  graph["datasource"] = {{"type", "prometheus"}, {"uid", "grafanacloud-usage"}};
  graph["targets"] = one({{"refId", "A"}, {"expr", query}, {"legendFormat", title}});
  graph["fieldConfig"]["defaults"]["unit"] = unit;
  return graph;
}

Json billing_panels() {
  return Json::array({
      usage("stat", "Organization cost beyond the plan, this month", {0, 0, 12, 5},
            "sum(grafanacloud_org_total_overage)", "currencyUSD"),
      usage("stat", "Organization billable series", {12, 0, 12, 5}, "sum(grafanacloud_org_metrics_billable_series)",
            "short"),
      usage("timeseries", "Active series", {0, 5, 8, 9}, "sum(grafanacloud_instance_active_series)", "short"),
      usage("timeseries", "Logs received", {8, 5, 8, 9}, "sum(grafanacloud_logs_instance_bytes_received_per_second)",
            "Bps"),
      usage("timeseries", "Traces received", {16, 5, 8, 9},
            "sum(grafanacloud_traces_instance_bytes_received_per_second)", "Bps"),
  });
}

std::string endpoints_text(const Stack& stack) {
  std::string sending = std::format(
      "| | |\n|---|---|\n| Grafana | <https://{}.grafana.net> |\n| Region | `{}` |\n| OTLP gateway | "
      "`https://otlp-gateway-{}.grafana.net/otlp` |\n\n",
      stack.slug, stack.region, stack.region);
  sending +=
      "The Prometheus, Loki and Tempo addresses and user IDs are under [data sources](/connections/datasources).\n\n";
  sending += stack.telemetry
                 ? "The token to send with is in the platform's secret store, in the document `telemetry-publisher` "
                   "under this stack's path."
                 : "This stack has no telemetry token. Set `telemetryAccess.enabled` in its request to get one.";
  return sending;
}

Json endpoint_panels() {
  return Json::array({
      markdown("Where to send telemetry", {0, 0, 24, 9}),
      usage("timeseries", "Samples received", {0, 9, 12, 8}, "sum(grafanacloud_instance_samples_per_second)", "short"),
      usage("timeseries", "Samples discarded", {12, 9, 12, 8},
            "sum(grafanacloud_instance_samples_discarded_per_second)", "short"),
  });
}

std::string home_text(const Stack& stack) {
  return std::format(
      "# {}\n\nA `{}` stack of `{}` in `{}`. Its settings come from a request in Git: change them there.\n\n"
      "- [Send telemetry](/d/vending-endpoints)\n- [Explore your data](/explore)\n- [Alert rules](/alerting/list)\n- "
      "[Billing and usage](/d/vending-billing)",
      stack.slug, stack.usage, stack.organization, stack.region);
}

Json home_panels() {
  Json dashboards = panel("dashlist", "Your dashboards", {12, 0, 12, 9});
  dashboards["options"] = {
      {"showStarred", true}, {"showRecentlyViewed", true}, {"showHeadings", true}, {"maxItems", 10}};
  return Json::array({markdown("", {0, 0, 12, 9}), std::move(dashboards), panel("alertlist", "Alerts", {0, 9, 24, 8})});
}

std::string layout_of(const BaselineDashboard& dashboard) {
  const std::string_view name = dashboard.name;
  const bool billing = name == "billing";
  Json panels = billing ? billing_panels() : name == "endpoints" ? endpoint_panels() : home_panels();
  int id = 0;
  for (Json& each : panels) each["id"] = ++id;
  Json json = {{"uid", dashboard.uid}, {"title", dashboard.title}, {"schemaVersion", 39}, {"tags", one("baseline")}};
  json["time"] = {{"from", billing ? "now-30d" : "now-6h"}, {"to", "now"}};
  json["panels"] = std::move(panels);
  return json.dump();
}

}  // namespace

std::string dashboard_json(const BaselineDashboard& dashboard, const Stack& stack) {
  static const auto layouts = [] {
    std::map<std::string_view, std::string> by_name;
    for (const BaselineDashboard& each : kBaselineDashboards) by_name[each.name] = layout_of(each);
    return by_name;
  }();
  const std::string_view name = dashboard.name;
  std::string json = layouts.at(name);
  if (const std::size_t at = json.find(kOwnText); at != std::string::npos) {
    const Json text = name == "endpoints" ? endpoints_text(stack) : home_text(stack);
    json.replace(at - 1, kOwnText.size() + 2, text.dump());  // with its quotes
  }
  return json;
}

}  // namespace stackvend
