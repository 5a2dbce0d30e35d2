#include "render/base/text.hpp"
#include "store/names.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

const char* meaning_of(store::DriftKind kind) {
  switch (kind) {
    case store::DriftKind::Unapplied:
      return "The cluster lacks what is published";
    case store::DriftKind::Provider:
      return "Grafana's state cannot be put back";
    case store::DriftKind::Stray:
      return "An object that no request owns";
    case store::DriftKind::Branch:
      return "A foreign edit of the output branch";
    case store::DriftKind::Ladder:
      return "A rung differs from its source";
  }
  return "";
}

Json tiles_view(const Scene& scene, const std::optional<store::DriftKind>& chosen_kind) {
  const auto tile = [&](const std::optional<store::DriftKind>& kind, std::int64_t count) {
    const std::string name(kind ? to_string(*kind) : "");
    return Json{{"badge", {{"label", kind ? name : "all kinds"}, {"tone", "warn"}}},
                {"meaning", kind ? meaning_of(*kind) : "Open now"},
                {"count", count},
                {"link", link_with(scene.request, {{"kind", name}, {"open", ""}, {"closed", ""}})},
                {"current", kind == chosen_kind}};
  };
  Json tiles = Json::array();
  std::int64_t total = 0;
  for (const auto& [kind, count] : scene.snapshot.open_drift_counts()) {
    tiles.push_back(tile(kind, count));
    total += count;
  }
  tiles.insert(tiles.begin(), tile(std::nullopt, total));
  return tiles;
}

Json list_view(const Scene& scene, const std::optional<store::DriftKind>& kind, bool open) {
  const auto row_view = [&](const store::StoredDrift& stored) {
    const store::Drift& drift = stored.drift;
    return Json{{"key", stored.sequence},
                {"kind", to_string(drift.kind)},
                {"subject", drift.subject},
                {"detail", drift.detail},
                {"request", drift.request ? request_view(*drift.request) : Json()},
                {"opened", scene.time_view(stored.opened_at)},
                {"closed", scene.time_view(stored.closed_at)}};
  };
  const char* name = open ? "open" : "closed";
  return HistoryPage(scene.request, name, name)
      .view(
          store::DriftQuery{.kind = kind, .open = open}, [&](const auto& query) { return scene.snapshot.drift(query); },
          row_view);
}

}  // namespace

Response drift(const Call& call) {
  const Scene scene(call);
  const std::optional<store::DriftKind> kind =
      store::find_drift_kind(lower_case(chosen(call.request, "kind").value_or("")));
  return scene.page("drift.html", {{"title", "Drift"},
                                   {"tab", "drift"},
                                   {"filtered", kind.has_value()},
                                   {"tiles", tiles_view(scene, kind)},
                                   {"open", list_view(scene, kind, true)},
                                   {"closed", list_view(scene, kind, false)}});
}

}  // namespace stackvend::web::pages
