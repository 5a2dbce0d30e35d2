#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::size_t kMostNamed = 12;

void add_changes(Json& changes, std::string_view verb, std::span<const store::RequestId> requests) {
  if (requests.empty()) return;
  const auto named = requests.first(std::min(requests.size(), kMostNamed));
  changes.push_back(
      {{"verb", verb}, {"named", view_each(named, request_view)}, {"others", requests.size() - named.size()}});
}

Json row_view(const Scene& scene, const store::StoredCommit& stored) {
  const store::SourceCommit& commit = stored.commit;
  Json changes = Json::array();
  add_changes(changes, "Added", commit.added);
  add_changes(changes, "Changed", commit.changed);
  add_changes(changes, "Removed", commit.removed);
  return {{"source", scene.source_commit_view(commit.id)},
          {"output", scene.output_commit_view(stored.output_commit.value_or(""))},
          {"author", commit.author},
          {"subject", commit.subject},
          {"time", scene.time_view(commit.committed_at)},
          {"changes", changes},
          {"policy", commit.policy_changed},
          {"forced", commit.forced},
          {"signer", commit.signer},
          {"unverified", commit.unverified},
          {"decided", stored.decided}};
}

}  // namespace

Response commit(const Call& call) {
  constexpr std::int64_t kRequestsOnAPage = 200;
  const Scene scene(call);
  const std::vector<store::StoredCommit> found = scene.snapshot.commits({.limit = 1, .id = call.arguments.at(0)});
  if (found.empty()) return not_found(call, "No commit of the source branch has this ID.");
  const store::SourceCommit& commit = found.front().commit;
  std::map<store::RequestId, std::string> verbs;
  if (const auto output = scene.snapshot.output_commit(found.front().output_commit.value_or(""));
      output && commit.policy_changed)
    for (const store::OutputChange& change : output->changes) verbs[change.request] = "Rendered anew";
  for (const auto& [verb, ids] :
       {std::pair("Added", &commit.added), {"Changed", &commit.changed}, {"Removed", &commit.removed}})
    for (const store::RequestId& id : *ids) verbs[id] = verb;
  const std::vector<std::pair<store::RequestId, std::string>> all(verbs.begin(), verbs.end());
  const NumberedPage page(call.request, "page", kRequestsOnAPage, std::ssize(all));
  const auto request_row = [&](const auto& each) {
    const std::vector<store::RequestPhase> now = scene.snapshot.phases_of({&each.first, 1});
    return Json{{"request", request_view(each.first)},
                {"verb", each.second},
                {"exists", !now.empty()},
                {"badge", badge_view(now.empty() ? "Gone" : now.front().phase)},
                {"message", now.empty() ? "" : now.front().message}};
  };
  const auto problem_view = [](const std::string& text) { return diagnostic_view(diagnostic_in(Json::parse(text))); };
  const bool is_head = commit.id == scene.summary.source_commit;
  return scene.page("commit.html",
                    {{"title", "Commit " + commit.id.substr(0, 8)},
                     {"tab", "commits"},
                     {"row", row_view(scene, found.front())},
                     {"problems", is_head ? view_each(scene.summary.diagnostics, problem_view) : Json::array()},
                     {"requests", view_each(page.of(all), request_row)},
                     {"paging", page.view("requests")}});
}

Response commits(const Call& call) {
  const Scene scene(call);
  const store::CommitQuery query{.requests = {.namespace_ = chosen(call.request, "namespace"),
                                              .kind = chosen(call.request, "kind"),
                                              .name = chosen(call.request, "name")}};
  const Json log = HistoryPage(call.request, "before", "log")
                       .view(
                           query, [&](const auto& paged) { return scene.snapshot.commits(paged); },
                           [&](const auto& stored) { return row_view(scene, stored); });
  const store::RequestFilter& filter = query.requests;
  return scene.page("commits.html", {{"title", "Commits"},
                                     {"tab", "commits"},
                                     {"name", filter.name.value_or("")},
                                     {"filtered", filter.name || filter.kind || filter.namespace_},
                                     {"log", log}});
}

}  // namespace stackvend::web::pages
