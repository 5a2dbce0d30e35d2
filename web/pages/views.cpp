#include "web/pages/views.hpp"

#include <ctime>
#include <map>

#include "store/documents.hpp"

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

std::string place_of(const Location& where) {
  std::string place = where.file;
  for (const int number : {where.line, where.column}) {
    if (number == 0) break;
    place += ":" + std::to_string(number);
  }
  return place;
}

}  // namespace

Scene::Scene(const Call& call)
    : request(call.request),
      options(call.options),
      now(options.clock()),
      snapshot(call.store.read()),
      summary(current_summary(snapshot, options.vitals())),
      source_commit_url_(options.commit_url.empty() ? commit_url_of(options.repository) : options.commit_url),
      output_commit_url_(options.output_repository.empty() || options.output_repository == options.repository
                             ? source_commit_url_
                             : commit_url_of(options.output_repository)) {}

Response Scene::page(const std::string& name, Json data) const {
  data["alerts"] = alerts_view(*this);
  data["outage"] = outage_line(*this);
  data["has_forge"] = summary.channels.contains("forge");
  return plain_page(request, options, name, std::move(data));
}

Json Scene::time_view(const std::optional<store::Time>& time) const {
  if (!time) return {{"at", ""}, {"age", ""}, {"span", ""}};
  return {{"at", store::format_time(*time)},
          {"age", describe_age(*time, now)},
          {"span", describe_span(std::chrono::abs(now - *time))}};
}

Json Scene::source_commit_view(const std::string& id) const { return commit_view(id, source_commit_url_); }
Json Scene::output_commit_view(const std::string& id) const { return commit_view(id, output_commit_url_); }

Response plain_page(const Request& request, const Options& options, const std::string& name, Json data) {
  data["root"] = way_to_root(request);
  data["simulated"] = options.simulated;
  data["repository"] = options.repository;
  data["version"] = options.version;
  data.emplace("tab", "");
  data.emplace("outage", "");
  data.emplace("has_forge", false);
  data.emplace("alerts", Json::array());
  return {.content_type = "text/html; charset=utf-8", .body = render_template(name, data)};
}

RequestStatus status_of(const store::StoredRequest& request) {
  return status_in(store::as_json(request), store::notes_of(request));
}

std::string describe_age(store::Time time, store::Time now) {
  if (time == now) return "just now";
  return time < now ? describe_span(now - time) + " ago" : "in " + describe_span(time - now);
}

std::string commits_link(const store::RequestId& id) {
  return "commits?namespace=" + percent_encode(id.namespace_) + "&kind=" + percent_encode(id.kind) +
         "&name=" + percent_encode(id.name);
}

std::string request_link(const store::RequestId& id) {
  // A browser resolves these before it asks, however they are encoded.
  const auto is_dots = [](const std::string& part) { return part == "." || part == ".."; };
  if (is_dots(id.name) || is_dots(id.namespace_)) return commits_link(id);
  return "requests/" + percent_encode(id.namespace_) + "/" + percent_encode(id.kind) + "/" + percent_encode(id.name);
}

Json badge_view(std::string_view state) {
  static const std::map<std::string_view, std::string_view> tones{
      {"Ready", "good"},       {"Ok", "good"},       {"InSync", "good"},   {"Refused", "bad"},
      {"Failing", "bad"},      {"Degraded", "warn"}, {"Drifted", "warn"},  {"Stale", "warn"},
      {"Progressing", "busy"}, {"Pending", "busy"},  {"Removing", "busy"}, {"Terminating", "busy"},
      {"NotApplied", "busy"},  {"Differs", "warn"}};
  static const std::map<std::string_view, std::string_view> labels{
      {"Ok", "OK"}, {"NotApplied", "Not applied"}, {"NotConfigured", "Not configured"}, {"InSync", "In sync"}};
  return {{"label", labels.contains(state) ? labels.at(state) : state},
          {"tone", tones.contains(state) ? tones.at(state) : "idle"}};
}

Json phase_view(const store::StoredRequest& request) {
  if (!request.stale_since) return badge_view(request.row.phase);
  return {{"label", request.row.phase + " (stale)"}, {"tone", "idle"}};
}

Json actions_view(const std::vector<Action>& actions) {
  return view_each(actions, [](const Action& action) {
    return Json{{"type", to_string(action.type)}, {"file", action.file}, {"text", action.text}, {"note", action.note}};
  });
}

Json commit_view(const std::string& id, std::string url) {
  constexpr std::string_view slot = "{commit}";
  for (auto at = url.find(slot); at != std::string::npos; at = url.find(slot, at))
    url.replace(at, slot.size(), percent_encode(id));
  return {{"id", id}, {"short", id.substr(0, 8)}, {"link", url}};
}

Json request_view(const store::RequestId& id) {
  return {{"name", id.name}, {"kind", id.kind}, {"namespace", id.namespace_}, {"link", request_link(id)}};
}

Json diagnostic_view(const Diagnostic& diagnostic) {
  const auto related_view = [](const Related& other) {
    return Json{{"place", place_of(other.where)}, {"note", other.note}};
  };
  return {{"warning", diagnostic.severity == Severity::Warning},
          {"place", place_of(diagnostic.where)},
          {"code", diagnostic.code},
          {"field", diagnostic.field},
          {"message", diagnostic.message},
          {"remedy", diagnostic.remedy},
          {"related", view_each(diagnostic.related, related_view)}};
}

}  // namespace stackvend::web::pages
