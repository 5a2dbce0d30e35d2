#include <algorithm>

#include "store/documents.hpp"
#include "store/names.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kLaddersPerPage = 20;

Json file_view(const Json& file) {
  const std::string state = text_at(file, "state");
  return {{"path", text_at(file, "path")},
          {"state", state == "OnlyInSource" ? "missing here"
                    : state == "OnlyInRung" ? "only here"
                                            : "differs"},
          {"own_change", text_at(file, "ownChange") == "true"}};
}

Json rung_view(const Scene& scene, const std::string& namespace_, const std::string& commit_url, const Json& rung) {
  return {{"name", text_at(rung, "name")},
          {"branch", text_at(rung, "branch")},
          {"stack", request_view({"GrafanaCloudStackRequest", namespace_, text_at(rung, "stackName")})},
          {"ready", text_at(rung, "ready") == "true"},
          {"source", text_at(rung, "sourceRung")},
          {"drift", badge_view(text_at(rung, "drift"))},
          {"message", text_at(rung, "message")},
          {"revision", commit_view(text_at(rung, "observedRevision"), commit_url)},
          {"observed", scene.written_time_view(text_at(rung, "observedAt"))},
          {"drifted", scene.written_time_view(text_at(rung, "driftedSince"))},
          {"files", view_each(list_at(rung, "files"), file_view)}};
}

}  // namespace

Json ladder_view(const Scene& scene, const store::StoredRequest& ladder, const Json& document) {
  const Json& status = object_at(document, "status");
  const Json& repository = object_at(status, "repository");
  const std::string url = text_at(repository, "url");
  const std::string commit_url = scene.options.simulated ? "" : commit_url_of(url);
  const bool reverse = text_at(status, "promotionDirection") == "reverse";
  Json rungs = view_each(list_at(status, "rungs"), [&](const Json& rung) {
    return rung_view(scene, ladder.row.id.namespace_, commit_url, rung);
  });
  if (reverse) std::reverse(rungs.begin(), rungs.end());
  return {{"request", request_view(ladder.row.id)},
          {"phase", badge_view(ladder.row.phase)},
          {"message", ladder.row.message},
          {"repository", url},
          {"path", text_at(repository, "path")},
          {"reverse", reverse},
          {"rungs", rungs}};
}

Json ladder_history_view(const Scene& scene, const store::RequestFilter& ladders) {
  const auto event_view = [&](const store::StoredLadderEvent& event) {
    const store::RungLook& look = event.look;
    const bool moved = event.previous_revision != look.revision;
    return Json{{"key", event.sequence},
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
  const auto view = [&](const store::StoredRequest& ladder) {
    return ladder_view(scene, ladder, store::as_json(ladder));
  };
  return scene.page("ladders.html", {{"title", "Ladders"},
                                     {"tab", "ladders"},
                                     {"ladders", view_each(scene.snapshot.requests(query), view)},
                                     {"paging", page.view("ladders")},
                                     {"history", ladder_history_view(scene, {})}});
}

}  // namespace stackvend::web::pages
