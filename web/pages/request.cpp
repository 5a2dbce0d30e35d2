#include <algorithm>

#include "web/pages/pages.hpp"
#include "web/pages/views.hpp"

namespace stackvend::web::pages {
namespace {

using Children = std::vector<ChildStatus>;

// A request that is gone from the source has none.
Json milestones_view(const Scene& scene, const store::StoredRequest& request) {
  const std::string& phase = request.row.phase;
  Json views = Json::array();
  if (phase == "Removing" || phase == "Removed") return views;

  // Only the first that is missing is what the request waits for.
  const char* missing_tone = phase == "Refused" ? "bad" : phase == "Degraded" ? "warn" : "busy";
  bool blocked = false;
  const auto add = [&](const char* label, const char* meaning, const store::Milestone& milestone) {
    const bool reached = milestone.reached == store::Reached::Yes;
    const bool current = milestone.reached == store::Reached::No && !std::exchange(blocked, true);
    views.push_back({{"label", label},
                     {"meaning", meaning},
                     {"reached", reached},
                     {"unknown", milestone.reached == store::Reached::Unknown},
                     {"current", current},
                     {"tone", reached   ? "good"
                              : current ? missing_tone
                                        : "idle"},
                     {"since", scene.time_view(milestone.since)}});
  };
  add("Accepted", "It passes the schema and the policy.", request.milestones.accepted);
  add("Published", "Its open gates' manifests are in Git.", request.milestones.published);
  add("Applied", "The cluster holds them as rendered.", request.milestones.applied);
  add("Ready", "Every child reports Ready.", request.milestones.ready);
  return views;
}

Json tokens_view(const Scene& scene, const Children& children) {
  Json views = Json::array();
  for (const ChildStatus& child : children) {
    const std::optional<Time>& expiry = child.expires_at;
    if (!expiry) continue;
    Json badge = {{"label", "Valid"}, {"tone", "good"}};
    if (*expiry < scene.now + kExpiryNotice) badge = {{"label", "Near expiry"}, {"tone", "warn"}};
    if (*expiry <= scene.now) badge = {{"label", "Expired"}, {"tone", "bad"}};
    views.push_back({{"name", child.logical_name}, {"time", scene.time_view(expiry)}, {"badge", badge}});
  }
  return views;
}

// A file that cannot be read just now keeps its place, so that a refresh does not close it.
Json manifests_view(const Scene& scene, const Children& children) {
  Json views = Json::array();
  if (!scene.options.manifests || scene.summary.output_commit.empty()) return views;
  std::vector<std::string> paths;
  for (const ChildStatus& child : children)
    if (!child.path.empty() && child.published()) paths.push_back(child.path);
  if (paths.empty()) return views;
  const std::vector<ManifestFile> files = scene.options.manifests(scene.summary.output_commit, paths);
  return view_each(paths, [&](const std::string& path) {
    const auto file = std::ranges::find(files, path, &ManifestFile::path);
    return Json{{"name", path.substr(path.rfind('/') + 1)}, {"text", file == files.end() ? "" : file->text}};
  });
}

// One row for each scalar, under its dotted path.
void add_fields(Json& fields, const std::string& path, const Json& value) {
  if (value.is_primitive()) {
    if (value.is_null()) return;
    fields.push_back({{"name", path}, {"value", value.is_string() ? value.get<std::string>() : value.dump()}});
    return;
  }
  for (const auto& member : value.items()) {
    const std::string step = value.is_array() ? "[" + member.key() + "]" : (path.empty() ? "" : ".") + member.key();
    add_fields(fields, path + step, member.value());
  }
}

Json fields_view(const RequestStatus& status) {
  Json fields = Json::array();
  if (!status.uid.empty()) add_fields(fields, "uid", status.uid);
  if (!status.unit.empty()) add_fields(fields, "unit", status.unit);
  Json shown = status.details.shown;
  shown.erase("tokenExpiries");  // tokens have their own section
  shown.erase("remainingAccess");
  add_fields(fields, "", shown);
  return fields;
}

// Null for a kind that is never armed, until it is removed.
Json decommission_view(const Scene& scene, const store::RequestId& id, const RequestStatus& status) {
  const DecommissionStatus& state = status.decommission;
  const bool begun = state.stage != Stage::None || status.phase == Phase::Removing;
  if (!begun && !state.can_be_armed()) return {};
  Json dependants = Json::array();
  add_fields(dependants, "", state.dependants);
  return {{"begun", begun || state.delete_requested},
          {"stages", stages_view(scene, id, std::string(to_string(state.stage)))},
          {"next", state.next},
          {"blocked_by", state.blocked_by},
          {"actions", actions_view(state.actions)},
          {"dependants", begun ? Json::array() : dependants}};
}

// Where else to look: the stack in Grafana, the ladder that made it, the stack that it is part of.
Json related_view(const Scene& scene, const store::RequestId& id, const RequestStatus& status) {
  const std::string &url = status.details.stack_url, &ladder = status.details.parent, &unit = status.unit;
  const store::RequestId stack{std::string(kStackKind), id.namespace_, unit.substr(unit.rfind('/') + 1)};
  return {{"url", url.starts_with("https://") && !scene.options.simulated ? url : ""},
          {"ladder", ladder.empty() ? Json() : request_view({store::ladder_kind, id.namespace_, ladder})},
          {"stack", id.kind != kStackKind && scene.snapshot.request(stack) ? request_view(stack) : Json()}};
}

// History links to requests that have no status: one that left nothing behind, or whose name was refused.
Response request_in_history(const Call& call, const Scene& scene) {
  const store::RequestId id = call.request_id();
  const Json timeline = timeline_view(scene, id);
  const bool is_ladder = id.kind == store::ladder_kind;
  const bool has_rungs = is_ladder && !scene.snapshot.ladder_events({.requests = store::only(id), .limit = 1}).empty();
  if (timeline.at("entries").empty() && !has_rungs)
    return not_found(call, "No request has this namespace, kind and name, and the history knows of none.");
  return scene.page("gone.html", {{"title", id.name},
                                  {"tab", is_ladder ? "ladders" : "overview"},
                                  {"request", request_view(id)},
                                  {"timeline", timeline},
                                  {"history", has_rungs ? ladder_history_view(scene, store::only(id)) : Json()},
                                  {"commits_link", commits_link(id)}});
}

}  // namespace

Response request(const Call& call) {
  const Scene scene(call);
  const auto found = scene.snapshot.request(call.request_id());
  if (!found) return request_in_history(call, scene);

  const store::RequestRow& row = found->row;
  const RequestStatus status = status_of(*found);
  const Children& children = status.children;
  const std::optional<ExpiryStatus>& expiry = status.details.expiry;
  const bool is_ladder = row.id.kind == store::ladder_kind;
  Json left_behind = Json::array();
  add_fields(left_behind, "", view_each(status.left_behind, std::mem_fn(&LeftBehind::text)));
  add_fields(left_behind, "", value_at(status.details.shown, "/remainingAccess"));
  return scene.page("request.html",
                    {{"title", row.id.name},
                     {"tab", is_ladder ? "ladders" : "overview"},
                     {"request", request_view(row.id)},
                     {"phase", phase_view(*found)},
                     {"since", scene.time_view(found->phase_since)},
                     {"reason", row.reason},
                     {"message", row.message},
                     {"path", row.path},
                     {"expires", scene.time_view(expiry ? std::optional(expiry->deadline) : std::nullopt)},
                     {"related", related_view(scene, row.id, status)},
                     {"diagnostics", view_each(status.diagnostics, diagnostic_view)},
                     {"milestones", milestones_view(scene, *found)},
                     {"ladder", is_ladder ? ladder_view(scene, *found) : Json()},
                     {"history", is_ladder ? ladder_history_view(scene, store::only(row.id)) : Json()},
                     {"decommission", decommission_view(scene, row.id, status)},
                     {"left_behind", left_behind},
                     {"gates", gates_view(children)},
                     {"tokens", tokens_view(scene, children)},
                     {"fields", fields_view(status)},
                     {"timeline", timeline_view(scene, row.id)},
                     {"commits_link", commits_link(row.id)},
                     {"output_commit", scene.output_commit_view(scene.summary.output_commit)},
                     {"manifests", manifests_view(scene, children)}});
}

}  // namespace stackvend::web::pages
