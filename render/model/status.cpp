#include "render/model/status.hpp"

#include <array>
#include <format>

namespace stackvend {
namespace {

Json as_json(const Location& where) {
  return {{"file", where.file}, {"line", std::max(where.line, 1)}, {"column", std::max(where.column, 1)}};
}

Json as_json(const ChildStatus& child) {
  return {{"logicalName", child.logical_name},
          {"group", child.key.group},
          {"kind", child.key.kind},
          {"name", child.key.name},
          {"path", child.path},
          {"gate", child.gate},
          {"state", to_string(child.state)},
          {"health", to_string(child.health)},
          {"detail", child.detail},
          {"differsAt", child.differs_at ? Json(*child.differs_at) : Json()},
          {"outOfSync", child.out_of_sync},
          {"expiresAt", child.expires_at ? Json(format_time(*child.expires_at)) : Json()}};
}

}  // namespace

std::string authorization_entry(const Authorization& authorization) {
  return std::format(R"(- {{namespace: "{}", name: "{}", uid: "{}", profile: "{}"}})", authorization.namespace_,
                     authorization.name, authorization.uid, authorization.profile);
}

std::string_view to_string(Phase phase) {
  constexpr std::array kWords = {"Refused", "Waiting", "Progressing", "Ready", "Degraded", "Removing", "Removed"};
  return kWords.at(static_cast<std::size_t>(phase));
}

std::string_view to_string(ChildState state) {
  constexpr std::array kWords = {"Withheld", "Published", "Held", "Withdrawn"};
  return kWords.at(static_cast<std::size_t>(state));
}

std::string_view to_string(ChildHealth health) {
  constexpr std::array kWords = {"Unknown", "NotApplied", "Pending", "Ready", "Failing", "Terminating"};
  return kWords.at(static_cast<std::size_t>(health));
}

Json as_json(const Diagnostic& diagnostic) {
  Json json = as_json(diagnostic.where);
  json.update({{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
               {"code", diagnostic.code},
               {"field", diagnostic.field},
               {"message", diagnostic.message},
               {"remedy", diagnostic.remedy},
               {"related", Json::array()}});
  for (const Related& related : diagnostic.related)
    json["related"].emplace_back(as_json(related.where))["note"] = related.note;
  return json;
}

Json as_json(const RequestStatus& status) {
  Json json = {{"kind", status.id.kind},
               {"namespace", status.id.namespace_},
               {"name", status.id.name},
               {"uid", status.uid},
               {"path", status.path},
               {"unit", status.unit},
               {"phase", to_string(status.phase)},
               {"reason", status.reason},
               {"message", status.message},
               {"status", status.details},
               {"decommission", status.decommission},
               {"diagnostics", Json::array()},
               {"children", Json::array()}};
  Json& left_behind = json["leftBehind"] = Json::array();
  for (const LeftBehind& left : status.left_behind) left_behind.push_back(left.text());
  for (const Diagnostic& diagnostic : status.diagnostics) json["diagnostics"].push_back(as_json(diagnostic));
  for (const ChildStatus& child : status.children) json["children"].push_back(as_json(child));
  return json;
}

}  // namespace stackvend
