#include <algorithm>

#include "store/names.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kLaddersPerPage = 20;

Json file_view(const DifferingFile& file) {
  return {{"path", file.path},
          {"state", file.state == "OnlyInSource" ? "missing here"
                    : file.state == "OnlyInRung" ? "only here"
                                                 : "differs"},
          {"own_change", file.own_change}};
}

Json rung_view(const Scene& scene, const std::string& namespace_, const std::string& commit_url,
               const RungStatus& rung) {
  return {{"name", rung.name},
          {"branch", rung.branch},
          {"stack", request_view({std::string(kStackKind), namespace_, rung.stack})},
          {"ready", rung.ready},
          {"source", rung.source},
          {"drift", badge_view(rung.drift)},
          {"message", rung.message},
          {"revision", commit_view(rung.revision, commit_url)},
          {"observed", scene.time_view(rung.observed_at)},
          {"drifted", scene.time_view(rung.drifted_since)},
          {"files", view_each(rung.files, file_view)},
          {"more_files", rung.file_count - std::min(rung.file_count, rung.files.size())}};
}

}  // namespace

Json ladder_view(const Scene& scene, const store::StoredRequest& ladder) {
  const LadderStatus status = status_of(ladder).details.ladder.value_or(LadderStatus());
  const std::string commit_url = scene.options.simulated ? "" : commit_url_of(status.url);
  Json rungs = view_each(status.rungs, [&](const RungStatus& rung) {
    return rung_view(scene, ladder.row.id.namespace_, commit_url, rung);
  });
  if (status.reverse) std::reverse(rungs.begin(), rungs.end());
  return {{"request", request_view(ladder.row.id)},
          {"phase", phase_view(ladder)},
          {"message", ladder.row.message},
          {"repository", status.url},
          {"path", status.path},
          {"reverse", status.reverse},
          {"rungs", rungs}};
}

Json ladder_history_view(const Scene& scene, const store::RequestFilter& ladders) {
  const auto event_view = [&](const store::StoredLadderEvent& event) {
    const store::RungLook& look = event.look;
    const bool moved = event.previous_revision != look.revision;
    const store::Difference difference = look.difference.value_or(store::Difference());
    const auto recorded_file_view = [](const store::FileDifference& file) {
      return file_view({file.path, std::string(to_string(file.state)), file.own_change});
    };
    return Json{{"key", event.sequence},
                {"source", look.rung.source_rung.value_or("")},
                {"files", view_each(difference.files, recorded_file_view)},
                {"more_files", difference.count - std::ssize(difference.files)},
                {"ladder", request_view(event.ladder)},
                {"rung", look.rung.name},
                {"time", scene.time_view(event.observed_at)},
                {"previous", commit_view(moved ? event.previous_revision.value_or("") : "", "")},
                {"revision", commit_view(look.revision.value_or(""), "")},
                {"drift", badge_view(to_string(look.drift))},
                {"message", look.message}};
  };
  return HistoryPage(scene.request, "before", "history")
      .view(
          store::HistoryQuery{.requests = ladders},
          [&](const auto& query) { return scene.snapshot.ladder_events(query); }, event_view);
}

Response ladders(const Call& call) {
  const Scene scene(call);
  store::RequestQuery query{.requests = {.kind = store::ladder_kind}};
  const NumberedPage page(call.request, "page", kLaddersPerPage, scene.snapshot.count_requests(query));
  query.offset = page.offset();
  query.limit = kLaddersPerPage;
  const auto view = [&](const store::StoredRequest& ladder) { return ladder_view(scene, ladder); };
  return scene.page("ladders.html", {{"title", "Ladders"},
                                     {"tab", "ladders"},
                                     {"ladders", view_each(scene.snapshot.requests(query), view)},
                                     {"paging", page.view("ladders")},
                                     {"history", ladder_history_view(scene, {})}});
}

}  // namespace stackvend::web::pages
