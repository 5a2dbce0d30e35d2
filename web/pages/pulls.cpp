#include <format>

#include "render/base/text.hpp"
#include "web/pages/pages.hpp"

namespace stackvend::web::pages {
namespace {

Json pull_view(const Scene& scene, const store::PullRequest& pull) {
  return {{"number", pull.number},
          {"title", pull.title},
          {"author", pull.author},
          {"url", matches(pull.url, "^https?://") ? pull.url : ""},
          {"head", scene.source_commit_view(pull.head)},
          {"badge", badge_view(pull.passes ? "Ok" : "Failing")},
          {"summary", pull.summary},
          {"time", scene.time_view(pull.planned_at)},
          {"plan", pull.plan}};
}

}  // namespace

Response pulls(const Call& call) {
  const Scene scene(call);
  const Json rows = view_each(scene.snapshot.pull_requests(), [&](const auto& each) { return pull_view(scene, each); });
  return scene.page("pulls.html", {{"title", "Pull requests"}, {"tab", "pulls"}, {"rows", rows}});
}

Response pull(const Call& call) {
  const Scene scene(call);
  const auto found = scene.snapshot.pull_requests(positive_integer(call.arguments.at(0)).value_or(0));
  if (found.empty())
    return not_found(call, "No open pull request has this number. A plan is kept only while it is open.");
  return scene.page("pull.html", {{"title", std::format("Pull request {}", found.front().number)},
                                  {"tab", "pulls"},
                                  {"row", pull_view(scene, found.front())}});
}

}  // namespace stackvend::web::pages
