#include <algorithm>

#include "store/names.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t page_size = 50;
constexpr std::int64_t last_possible_page = 1'000'000;
constexpr std::size_t most_diagnostics = 20;

// Which requests the table shows. It lives in the URL.
struct Selection {
  std::optional<std::string> phase;
  std::int64_t page = 1;

  std::string link() const {
    return "?" + (phase ? "phase=" + percent_encode(*phase) + "&" : "") + "page=" + std::to_string(page);
  }
};

std::int64_t count(const store::Summary& summary, const std::optional<std::string>& phase) {
  std::int64_t total = 0;
  for (const auto& [name, number] : summary.phases) total += !phase || phase == name ? number : 0;
  return total;
}

Json tile_view(const store::Summary& summary, const Selection& selection, const std::optional<std::string>& phase) {
  return {{"badge", badge_view(phase.value_or("All"))},
          {"count", count(summary, phase)},
          {"link", Selection{phase}.link()},
          {"current", selection.phase == phase}};
}

Json tiles_view(const store::Summary& summary, const Selection& selection) {
  Json tiles = Json::array({tile_view(summary, selection, std::nullopt)});
  for (const char* phase : {"Ready", "Progressing", "Waiting", "Degraded", "Refused"}) {
    tiles.push_back(tile_view(summary, selection, phase));
  }
  for (const char* phase : {"Removing", "Removed"}) {
    if (summary.phases.contains(phase)) tiles.push_back(tile_view(summary, selection, phase));
  }
  return tiles;
}

Json table_view(const store::Snapshot& snapshot, const Selection& selection, std::int64_t total, store::Time now) {
  const std::int64_t offset = (selection.page - 1) * page_size;
  Json rows = Json::array();
  for (const store::StoredRequest& request : snapshot.requests(
           {.phase = selection.phase, .order = store::RequestOrder::Attention, .offset = offset, .limit = page_size})) {
    rows.push_back(request_view(request, now));
  }
  const std::int64_t last = offset + std::ssize(rows);
  return {{"rows", rows},
          {"phase", selection.phase.value_or("")},
          {"first", offset + 1},
          {"last", last},
          {"total", total},
          {"previous", selection.page > 1 ? Selection{selection.phase, selection.page - 1}.link() : ""},
          {"next", last < total ? Selection{selection.phase, selection.page + 1}.link() : ""}};
}

Json health_view(const store::StoredHealth& stored) {
  return {{"badge", badge_view(to_string(stored.health.state))}, {"message", stored.health.message}};
}

Json diagnostics_view(const store::Summary& summary) {
  Json views = Json::array();
  for (const std::string& diagnostic : summary.diagnostics) {
    if (views.size() == most_diagnostics) break;
    views.push_back(diagnostic_view(Json::parse(diagnostic)));
  }
  return views;
}

Json drift_view(const store::Snapshot& snapshot, store::Time now) {
  Json views = Json::array();
  for (const store::StoredDrift& stored : snapshot.drift({.limit = 5})) {
    views.push_back({{"kind", to_string(stored.drift.kind)},
                     {"subject", stored.drift.subject},
                     {"detail", stored.drift.detail},
                     {"opened", time_view(stored.opened_at, now)},
                     {"closed", time_view(stored.closed_at, now)}});
  }
  return views;
}

}  // namespace

Response overview(const Call& call) {
  const store::Time now = call.options.clock();
  const store::Snapshot snapshot = call.store.read();
  const store::Summary summary = snapshot.summary();

  Selection selection{.phase = call.request.parameter("phase")};
  const std::int64_t total = count(summary, selection.phase);
  // The table can shrink under someone who is on its last page.
  const std::int64_t last_page = std::max<std::int64_t>(1, (total + page_size - 1) / page_size);
  selection.page = std::min(call.request.number("page", 1, last_possible_page).value_or(1), last_page);

  const Json diagnostics = diagnostics_view(summary);
  return page(call, "overview.html",
              {{"title", "Requests"},
               {"decided", time_view(summary.decided_at, now)},
               {"source", {{"branch", summary.source_branch}, {"commit", commit_id_view(summary.source_commit)}}},
               {"output", {{"branch", summary.output_branch}, {"commit", commit_id_view(summary.output_commit)}}},
               {"git", health_view(summary.git)},
               {"cluster", health_view(summary.cluster)},
               {"alerts", alerts_view(summary, now)},
               {"diagnostics", diagnostics},
               {"more_diagnostics", summary.diagnostics.size() - diagnostics.size()},
               {"tiles", tiles_view(summary, selection)},
               {"table", table_view(snapshot, selection, total, now)},
               {"commits", commits_view(snapshot.commits({.limit = 8}), now)},
               {"drift", drift_view(snapshot, now)}});
}

}  // namespace stackvend::web::pages
