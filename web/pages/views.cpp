#include "web/pages/views.hpp"

#include <map>

#include "store/documents.hpp"
#include "web/pages/templates.hpp"

namespace stackvend::web::pages {
namespace {

// Links are relative, so that the pages work behind a proxy that adds a path prefix.
std::string way_to_root(const Request& request) {
  std::string way = "./";
  for (std::size_t depth = 1; depth < request.path.size(); ++depth) way += "../";
  return way;
}

std::string describe_span(std::chrono::seconds span) {
  using namespace std::chrono;
  if (span < 1min) return std::to_string(span.count()) + " s";
  if (span < 1h) return std::to_string(floor<minutes>(span).count()) + " min";
  if (span < 48h) return std::to_string(floor<hours>(span).count()) + " h";
  return std::to_string(floor<days>(span).count()) + " days";
}

std::string place_of(const Json& located) {
  std::string place = text_at(located, "file");
  for (const char* key : {"line", "column"}) {
    const std::string number = text_at(located, key);
    if (number.empty() || number == "0") break;
    place += ":" + number;
  }
  return place;
}

void add_changes(Json& changes, std::string_view verb, const std::vector<store::RequestId>& requests) {
  constexpr std::size_t most_named = 3;
  if (requests.empty()) return;
  Json named = Json::array();
  for (std::size_t at = 0; at < std::min(requests.size(), most_named); ++at) {
    named.push_back({{"name", requests[at].name}, {"link", request_link(requests[at])}});
  }
  changes.push_back({{"verb", verb}, {"named", named}, {"others", requests.size() - named.size()}});
}

Json commit_view(const store::StoredCommit& stored, store::Time now) {
  const store::SourceCommit& commit = stored.commit;
  Json changes = Json::array();
  add_changes(changes, "Added", commit.added);
  add_changes(changes, "Changed", commit.changed);
  add_changes(changes, "Removed", commit.removed);
  return {{"source", commit_id_view(commit.id)},
          {"output", commit_id_view(stored.output_commit.value_or(""))},
          {"author", commit.author},
          {"subject", commit.subject},
          {"time", time_view(commit.committed_at, now)},
          {"changes", changes},
          {"policy", commit.policy_changed},
          {"forced", commit.forced},
          {"decided", stored.decided}};
}

void add_health_alert(Json& alerts, std::string_view title, const store::StoredHealth& stored, store::Time now) {
  if (stored.health.state != store::HealthState::Failing) return;
  alerts.push_back({{"title", title}, {"message", stored.health.message}, {"time", time_view(stored.since, now)}});
}

}  // namespace

Response page(const Call& call, const std::string& name, Json data, int status) {
  data["root"] = way_to_root(call.request);
  data["simulated"] = call.options.simulated;
  data["repository"] = call.options.repository;
  data["version"] = call.options.version;
  return {.status = status, .content_type = "text/html; charset=utf-8", .body = render_template(name, data)};
}

std::string text_at(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return "";
  return found->is_string() ? found->get<std::string>() : store::to_text(*found);
}

Json list_at(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_array() ? *found : Json::array();
}

std::string describe_age(store::Time time, store::Time now) {
  if (time == now) return "just now";
  return time < now ? describe_span(now - time) + " ago" : "in " + describe_span(time - now);
}

std::string request_link(const store::RequestId& id) {
  return "requests/" + percent_encode(id.namespace_) + "/" + percent_encode(id.kind) + "/" + percent_encode(id.name);
}

Json time_view(const std::optional<store::Time>& time, store::Time now) {
  return {{"at", time ? store::format_time(*time) : ""}, {"age", time ? describe_age(*time, now) : ""}};
}

Json badge_view(std::string_view state) {
  static const std::map<std::string_view, std::string_view> tones{
      {"Ready", "good"},       {"Ok", "good"},      {"Refused", "bad"},   {"Failing", "bad"},     {"Degraded", "warn"},
      {"Progressing", "busy"}, {"Pending", "busy"}, {"Removing", "busy"}, {"Terminating", "busy"}};
  static const std::map<std::string_view, std::string_view> labels{
      {"Ok", "OK"}, {"NotApplied", "Not applied"}, {"NotConfigured", "Not configured"}};
  return {{"label", labels.contains(state) ? labels.at(state) : state},
          {"tone", tones.contains(state) ? tones.at(state) : "idle"}};
}

Json commit_id_view(const std::string& id) { return {{"id", id}, {"short", id.substr(0, 8)}}; }

Json request_view(const store::StoredRequest& request, store::Time now) {
  const store::RequestRow& row = request.row;
  return {
      {"kind", row.id.kind},          {"namespace", row.id.namespace_}, {"name", row.id.name},
      {"link", request_link(row.id)}, {"phase", badge_view(row.phase)}, {"since", time_view(request.phase_since, now)},
      {"reason", row.reason},         {"message", row.message},         {"path", row.path}};
}

Json diagnostic_view(const Json& diagnostic) {
  Json related = Json::array();
  for (const Json& other : list_at(diagnostic, "related")) {
    related.push_back({{"place", place_of(other)}, {"note", text_at(other, "note")}});
  }
  return {{"warning", lower_case(text_at(diagnostic, "severity")) == "warning"},
          {"place", place_of(diagnostic)},
          {"code", text_at(diagnostic, "code")},
          {"field", text_at(diagnostic, "field")},
          {"message", text_at(diagnostic, "message")},
          {"remedy", text_at(diagnostic, "remedy")},
          {"related", related}};
}

Json commits_view(const std::vector<store::StoredCommit>& commits, store::Time now) {
  Json views = Json::array();
  for (const store::StoredCommit& commit : commits) views.push_back(commit_view(commit, now));
  return views;
}

Json alerts_view(const store::Summary& summary, store::Time now) {
  Json alerts = Json::array();
  add_health_alert(alerts, "Git is failing, so this status may be out of date", summary.git, now);
  add_health_alert(alerts, "The cluster cannot be read, so no gate opens", summary.cluster, now);
  for (const std::string& hold : summary.holds) {
    alerts.push_back({{"title", "Held"}, {"message", hold}, {"time", time_view(std::nullopt, now)}});
  }
  return alerts;
}

}  // namespace stackvend::web::pages
