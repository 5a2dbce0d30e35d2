#include <algorithm>
#include <array>

#include "store/documents.hpp"
#include "web/pages/pages.hpp"
#include "web/pages/paging.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kDecommissionsPerPage = 20;
constexpr std::int64_t kMostEventsOfOneRun = 200;

struct StageStep {
  std::string_view name;
  std::string_view needs;
};

constexpr std::array kDeletion{
    StageStep{"Armed", "Review 1: the request asks for Delete, and the platform authorizes it."},
    StageStep{"DeletionReady", "The live objects permit deletion."},
    StageStep{"ClaimsCleared", "Review 2: no request depends on it."},
    StageStep{"Deleting", "Review 3: the request is removed."}, StageStep{"Deleted", "Every child is seen gone."}};
constexpr std::array kOrphaning{StageStep{"Orphaning", "The request is removed, and nothing is deleted."},
                                StageStep{"Orphaned", "Every child is seen gone."}};

bool is_final(std::string_view stage) { return stage == "Deleted" || stage == "Orphaned"; }

using Entries = std::map<std::string, store::DecommissionEvent, std::less<>>;

// The latest entry to each stage. A run that was disarmed or ended before this one is no evidence for it.
Entries entries_of_present_run(const Scene& scene, const store::RequestId& id) {
  Entries entries;
  for (const store::StoredDecommissionEvent& stored :
       scene.snapshot.decommission_events({.requests = store::only(id), .limit = kMostEventsOfOneRun})) {
    const auto* change = std::get_if<store::StageChange>(&stored.event.change);
    if (change == nullptr) continue;
    if (change->stage == "None") break;
    entries.emplace(change->stage, stored.event);
    if (change->previous_stage == "None" || is_final(change->previous_stage)) break;
  }
  return entries;
}

// An orphaning may cut a deletion short. What that had reached is shown before it.
std::vector<StageStep> path_to(const std::string& stage, const Entries& entries) {
  if (std::ranges::count(kOrphaning, stage, &StageStep::name) == 0) return {kDeletion.begin(), kDeletion.end()};
  std::vector<StageStep> path;
  std::ranges::copy_if(kDeletion, std::back_inserter(path),
                       [&](const StageStep& one) { return entries.contains(one.name); });
  path.insert(path.end(), kOrphaning.begin(), kOrphaning.end());
  return path;
}

Json cause_view(const Scene& scene, const store::DecommissionEvent& event) {
  return {{"time", scene.time_view(event.time)},
          {"author", store::credit_line(event.source.author, event.source.merger)},
          {"released_by", event.released_by},
          {"released_in", scene.source_commit_view(event.released_in)},
          {"subject", event.source.subject},
          {"commit", scene.source_commit_view(event.source.commit)},
          {"output", scene.output_commit_view(event.output_commit)}};
}

Json stack_view(const store::StackFacts& stack) {
  return {{"id", stack.id}, {"url", stack.url}, {"retention", stack.retention_class}};
}

Json event_view(const Scene& scene, const store::StoredDecommissionEvent& stored) {
  const store::DecommissionEvent& event = stored.event;
  Json view = {{"key", stored.sequence},
               {"request", request_view(event.request)},
               {"cause", cause_view(scene, event)},
               {"stack", stack_view(event.stack)}};
  if (const auto* change = std::get_if<store::StageChange>(&event.change)) {
    view.update({{"title", change->stage}, {"from", change->previous_stage}, {"text", change->evidence}});
  } else {
    const auto& extension = std::get<store::Extension>(event.change);
    view.update({{"title", "Extended"},
                 {"from", ""},
                 {"text", "To " + extension.extended_to + ": " + extension.reason +
                              " (declared requester: " + extension.requested_by + ")"}});
  }
  return view;
}

Json actions_of(const Scene& scene, const store::RequestId& id) {
  const std::optional<store::StoredRequest> request = scene.snapshot.request(id);
  return request ? actions_view(status_of(*request).decommission.actions) : Json::array();
}

Json open_view(const Scene& scene) {
  std::vector<store::OpenDecommission> all = scene.snapshot.held_removals();
  std::ranges::move(scene.snapshot.open_decommissions(), std::back_inserter(all));
  const NumberedPage page(scene.request, "page", kDecommissionsPerPage, std::ssize(all));
  const auto view = [&](const store::OpenDecommission& open) {
    return Json{{"request", request_view(open.request)},
                {"stage", open.stage == "None" ? "Held" : open.stage},
                {"since", scene.time_view(open.since)},
                {"stages", open.stage == "None" ? Json::array() : stages_view(scene, open.request, open.stage)},
                {"actions", actions_of(scene, open.request)},
                {"next", open.next},
                {"blocked_by", open.blocked_by}};
  };
  return {{"rows", view_each(page.of(all), view)}, {"paging", page.view("open")}};
}

Json orphans_view(const Scene& scene) {
  const std::vector<store::Orphan> all = scene.snapshot.orphans();
  const NumberedPage page(scene.request, "orphans", kDecommissionsPerPage, std::ssize(all));
  const auto view = [&](const store::Orphan& orphan) {
    return Json{{"request", request_view(orphan.request)},      {"stage", badge_view(orphan.stage)},
                {"since", scene.time_view(orphan.since)},       {"stack", stack_view(orphan.stack)},
                {"actions", actions_of(scene, orphan.request)}, {"left_behind", orphan.left_behind}};
  };
  return {{"rows", view_each(page.of(all), view)}, {"paging", page.view("orphans")}};
}

}  // namespace

Json stages_view(const Scene& scene, const store::RequestId& id, const std::string& stage) {
  const Entries entries = entries_of_present_run(scene, id);
  const std::vector<StageStep> path = path_to(stage, entries);
  bool entered = std::ranges::count(path, stage, &StageStep::name) > 0;
  Json views = Json::array();
  for (const StageStep& step : path) {
    const bool current = step.name == stage;
    const auto entry = entered ? entries.find(step.name) : entries.end();
    const bool recorded = entry != entries.end();
    const char* tone_if_entered = current && !is_final(stage) ? "busy" : "good";
    views.push_back(
        {{"name", step.name},
         {"tone", entered ? tone_if_entered : "idle"},
         {"entered", entered},
         {"current", current},
         {"text", recorded ? std::get<store::StageChange>(entry->second.change).evidence : std::string(step.needs)},
         {"cause", recorded ? cause_view(scene, entry->second) : Json()}});
    entered = entered && !current;
  }
  return views;
}

Response decommissions(const Call& call) {
  const Scene scene(call);
  const Json history =
      HistoryPage(call.request, "before", "history")
          .view(
              store::HistoryQuery{}, [&](const auto& query) { return scene.snapshot.decommission_events(query); },
              [&](const auto& stored) { return event_view(scene, stored); });
  return scene.page("decommissions.html", {{"title", "Decommissions"},
                                           {"tab", "decommissions"},
                                           {"open", open_view(scene)},
                                           {"orphans", orphans_view(scene)},
                                           {"history", history}});
}

}  // namespace stackvend::web::pages
