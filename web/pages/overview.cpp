#include <array>

#include "render/base/text.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kRequestsPerPage = 50;
constexpr std::size_t kMostDiagnostics = 20;

struct Column {
  const char* key;  // the value of ?sort=
  const char* label;
  store::RequestOrder order;
};

constexpr std::array kColumns{
    Column{"name", "Request", store::RequestOrder::Name}, Column{"kind", "Kind", store::RequestOrder::Identity},
    Column{"phase", "Phase", store::RequestOrder::Attention}, Column{"age", "Since", store::RequestOrder::Age}};

store::RequestQuery query_in(const Request& request) {
  store::RequestQuery query{.phase = chosen(request, "phase"),
                            .requests = {.namespace_ = chosen(request, "namespace"), .kind = chosen(request, "kind")},
                            .search = chosen(request, "q").value_or(""),
                            .order = store::RequestOrder::Attention};
  for (const std::string_view phase : kPhases)
    if (lower_case(phase) == lower_case(query.phase.value_or(""))) query.phase = phase;
  const std::string sort = chosen(request, "sort").value_or("");
  for (const Column& column : kColumns) {
    if (sort != column.key && sort != std::string("-") + column.key) continue;
    query.order = column.order;
    query.descending = sort.starts_with('-');
  }
  return query;
}

// Another choice of rows starts on its first page.
std::string table_link(const Request& request, const std::string& parameter, const std::string& value) {
  return link_with(request, {{parameter, value}, {"page", ""}}) + "#requests";
}

Json columns_view(const Request& request, const store::RequestQuery& query) {
  Json views;
  for (const Column& column : kColumns) {
    const bool current = column.order == query.order;
    const std::string direction = query.descending ? "descending" : "ascending";
    views[column.key] = {
        {"label", column.label},
        {"sorted", current ? direction : ""},
        {"link", table_link(request, "sort", std::string(current && !query.descending ? "-" : "") + column.key)}};
  }
  return views;
}

Json tiles_view(const Scene& scene, const store::RequestQuery& query) {
  Json tiles = Json::array();
  const auto add = [&](const std::optional<std::string>& phase) {
    std::int64_t count = 0;
    for (const auto& [name, number] : scene.summary.phases) count += !phase || phase == name ? number : 0;
    tiles.push_back({{"badge", badge_view(phase.value_or("All"))},
                     {"count", count},
                     {"link", table_link(scene.request, "phase", phase.value_or(""))},
                     {"current", query.phase == phase}});
  };
  add(std::nullopt);
  for (const char* phase : {"Ready", "Progressing", "Waiting", "Degraded", "Refused"}) add(phase);
  for (const char* phase : {"Removing", "Removed"})
    if (scene.summary.phases.contains(phase) || query.phase == phase) add(phase);
  return tiles;
}

// A value from the URL that no request has is offered too, or the form would not show what it filters by.
Json choice_view(std::vector<std::string> values, const std::optional<std::string>& current) {
  if (current && std::ranges::count(values, *current) == 0) values.push_back(*current);
  return {{"values", values}, {"current", current.value_or("")}};
}

Json filters_view(const Scene& scene, const store::RequestQuery& query) {
  return {{"search", query.search},
          {"phase", query.phase.value_or("")},
          {"sort", chosen(scene.request, "sort").value_or("")},
          {"kind", choice_view(scene.snapshot.kinds(), query.requests.kind)},
          {"namespace", choice_view(scene.snapshot.namespaces(), query.requests.namespace_)},
          {"any", query.phase || query.requests.kind || query.requests.namespace_ || !query.search.empty()}};
}

Json table_view(const Scene& scene, store::RequestQuery query) {
  const NumberedPage page(scene.request, "page", kRequestsPerPage, scene.snapshot.count_requests(query));
  query.offset = page.offset();
  query.limit = kRequestsPerPage;
  const auto row_view = [&](const store::StoredRequest& request) {
    return Json{{"request", request_view(request.row.id)},
                {"phase", phase_view(request)},
                {"message", request.row.message},
                {"since", scene.time_view(request.phase_since)}};
  };
  return {{"columns", columns_view(scene.request, query)},
          {"rows", view_each(scene.snapshot.requests(query), row_view)},
          {"paging", page.view("requests")}};
}

}  // namespace

Response overview(const Call& call) {
  const Scene scene(call);
  const store::Summary& summary = scene.summary;
  const store::RequestQuery query = query_in(call.request);
  const auto diagnostics = std::span(summary.diagnostics).first(std::min(summary.diagnostics.size(), kMostDiagnostics));
  return scene.page(
      "overview.html",
      {{"title", "Overview"},
       {"tab", "overview"},
       {"decided", scene.time_view(summary.decided_at)},
       {"last_pass", scene.time_view(call.options.vitals().last_good_pass)},
       {"source", {{"branch", summary.source_branch}, {"commit", scene.source_commit_view(summary.source_commit)}}},
       {"output", {{"branch", summary.output_branch}, {"commit", scene.output_commit_view(summary.output_commit)}}},
       {"git", git_view(scene)},
       {"cluster", cluster_view(scene)},
       {"diagnostics",
        view_each(diagnostics, [](const auto& text) { return diagnostic_view(diagnostic_in(Json::parse(text))); })},
       {"more_diagnostics", summary.diagnostics.size() - diagnostics.size()},
       {"groups", attention_view(scene)},
       {"tiles", tiles_view(scene, query)},
       {"filters", filters_view(scene, query)},
       {"table", table_view(scene, query)}});
}

}  // namespace stackvend::web::pages
