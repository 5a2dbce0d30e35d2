#include <absl/strings/ascii.h>

#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::size_t kMostNamed = 12;
constexpr std::int64_t kRequestsOfACommit = 200;
constexpr std::int64_t kOutputsOfACommit = 50;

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
          {"author", store::credit_line(commit.author, commit.merger)},
          {"subject", commit.subject},
          {"time", scene.time_view(commit.committed_at)},
          {"changes", changes},
          {"policy", commit.policy_changed},
          {"forced", commit.forced},
          {"dropped", stored.dropped},
          {"signer", commit.signer},
          {"unverified", commit.unverified},
          {"decided", stored.decided}};
}

using Verbs = std::map<store::RequestId, std::string>;

// What an output commit did, or else what the source commit did, also by way of the policy.
Verbs verbs_of(const Scene& scene, const store::StoredCommit& stored, const std::string& chosen_output) {
  const store::SourceCommit& commit = stored.commit;
  Verbs verbs;
  if (const auto output = scene.snapshot.output_commit(chosen_output)) {
    for (const store::OutputChange& change : output->changes) verbs[change.request] = change.summary;
    return verbs;
  }
  if (const auto output = scene.snapshot.output_commit(stored.output_commit.value_or(""));
      output && commit.policy_changed)
    for (const store::OutputChange& change : output->changes) verbs[change.request] = "Rendered anew";
  for (const auto& [verb, ids] :
       {std::pair("Added", &commit.added), {"Changed", &commit.changed}, {"Removed", &commit.removed}})
    for (const store::RequestId& id : *ids) verbs[id] = verb;
  return verbs;
}

Json requests_view(const Scene& scene, const Verbs& verbs) {
  const std::vector<std::pair<store::RequestId, std::string>> all(verbs.begin(), verbs.end());
  const NumberedPage page(scene.request, "page", kRequestsOfACommit, std::ssize(all));
  const auto request_row = [&](const auto& each) {
    const std::vector<store::RequestPhase> now = scene.snapshot.phases_of({&each.first, 1});
    return Json{{"request", request_view(each.first)},
                {"verb", each.second},
                {"badge", badge_view(now.empty() ? "Gone" : now.front().phase)},
                {"message", now.empty() ? "" : now.front().message}};
  };
  return {{"rows", view_each(page.of(all), request_row)}, {"paging", page.view("requests")}};
}

Json outputs_view(const Scene& scene, const std::vector<std::string>& ids) {
  const NumberedPage page(scene.request, "outputs", kOutputsOfACommit, std::ssize(ids));
  const auto output_row = [&](const std::string& id) {
    const store::OutputCommit output = scene.snapshot.output_commit(id).value_or(store::OutputCommit());
    return Json{{"commit", scene.output_commit_view(id)},
                {"subject", output.subject},
                {"requests", output.changes.size()},
                {"time", scene.time_view(output.committed_at)}};
  };
  return {{"rows", view_each(page.of(ids), output_row)}, {"paging", page.view("outputs")}};
}

Response commit_page(const Call& call, const std::string& typed) {
  const Scene scene(call);
  const std::string hash = lower_case(absl::StripAsciiWhitespace(typed));
  const std::vector<store::StoredCommit> found = scene.snapshot.commits({.limit = 2, .hash = hash});
  if (found.empty()) return not_found(call, "No recorded commit of the source or the output branch has this ID.");
  if (found.size() > 1) return not_found(call, "Several commits have an ID that starts so. Give more of it.");
  const store::StoredCommit& stored = found.front();
  const std::vector<std::string> outputs = scene.snapshot.output_commits_of(stored);
  const auto named = std::ranges::find_if(outputs, [&](const std::string& id) { return id.starts_with(hash); });
  const std::string chosen_output = named == outputs.end() ? "" : *named;
  const auto problem_view = [](const std::string& text) { return diagnostic_view(diagnostic_in(Json::parse(text))); };
  const bool is_head = stored.commit.id == scene.summary.source_commit;
  return scene.page("commit.html",
                    {{"title", "Commit " + stored.commit.id.substr(0, 8)},
                     {"tab", "commits"},
                     {"row", row_view(scene, stored)},
                     {"problems", is_head ? view_each(scene.summary.diagnostics, problem_view) : Json::array()},
                     {"chosen_output", scene.output_commit_view(chosen_output)},
                     {"requests", requests_view(scene, verbs_of(scene, stored, chosen_output))},
                     {"outputs", outputs_view(scene, outputs)}});
}

}  // namespace

Response commit(const Call& call) { return commit_page(call, call.arguments.at(0)); }

Response commits(const Call& call) {
  if (const auto hash = chosen(call.request, "commit")) return commit_page(call, *hash);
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
