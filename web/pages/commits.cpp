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
          {"decided", stored.decided}};
}

}  // namespace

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
