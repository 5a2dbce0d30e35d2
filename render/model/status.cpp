#include "render/model/status.hpp"

#include <array>
#include <format>

namespace stackvend {
namespace {

constexpr std::array kChildStates = {"Withheld", "Published", "Held", "Withdrawn"};
constexpr std::array kChildHealths = {"Unknown", "NotApplied", "Pending", "Ready", "Failing", "Terminating"};
constexpr std::array kActionTypes = {"Create", "Set", "Replace", "Remove", "Run"};

const Json& member_of(const Json& object, const std::string& key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

// Anything but a string or null is given as JSON.
std::string text_of(const Json& json) {
  return json.is_string() ? json.get<std::string>() : json.is_null() ? "" : json.dump();
}
std::string text_of(const Json& object, const char* key) { return text_of(member_of(object, key)); }

template <class Read>
auto each_in(const Json& list, Read read) {
  std::vector<decltype(read(list))> all;
  if (list.is_array()) std::ranges::transform(list, std::back_inserter(all), read);
  return all;
}

std::vector<std::string> texts_in(const Json& list) {
  return each_in(list, [](const Json& each) { return text_of(each); });
}

Location location_in(const Json& json) {
  const auto number = [&](const char* key) {
    return static_cast<int>(positive_integer(text_of(json, key)).value_or(0));
  };
  return {text_of(json, "file"), number("line"), number("column")};
}

ChildStatus child_in(const Json& json, const Json& awaited) {
  ChildStatus child{
      .logical_name = text_of(json, "logicalName"),
      .key = {.group = text_of(json, "group"), .kind = text_of(json, "kind"), .name = text_of(json, "name")},
      .path = text_of(json, "path"),
      .gate = text_of(json, "gate"),
      .state = named<ChildState>(text_of(json, "state"), kChildStates).value_or(ChildState::Published),
      .health = named<ChildHealth>(text_of(json, "health"), kChildHealths).value_or(ChildHealth::Unknown),
      .trouble = text_of(json, "detail"),
      .out_of_sync = member_of(json, "outOfSync") == true,
      .expires_at = parse_time(text_of(json, "expiresAt"))};
  if (const std::string field = text_of(json, "differsAt"); !field.empty()) child.differs_at = field;
  if (const Json& blocker = member_of(awaited, child.logical_name); blocker.is_object())
    child.blocker = Blocker{text_of(blocker, "text"), texts_in(member_of(blocker, "children"))};
  return child;
}

RungStatus rung_in(const Json& json) {
  const auto file_in = [](const Json& file) {
    return DifferingFile{text_of(file, "path"), text_of(file, "state"), member_of(file, "ownChange") == true};
  };
  return {text_of(json, "name"),
          text_of(json, "stackName"),
          text_of(json, "branch"),
          text_of(json, "sourceRung"),
          member_of(json, "ready") == true,
          text_of(json, "drift"),
          text_of(json, "message"),
          text_of(json, "observedRevision"),
          parse_time(text_of(json, "observedAt")),
          parse_time(text_of(json, "driftedSince")),
          each_in(member_of(json, "files"), file_in),
          static_cast<std::size_t>(positive_integer(text_of(json, "fileCount")).value_or(0))};
}

Details details_in(const Json& json) {
  if (!json.is_object()) return {};
  Details details{
      .shown = json, .stack_url = text_of(member_of(json, "stack"), "url"), .parent = text_of(json, "ladder")};
  if (const auto deadline = parse_time(text_of(member_of(json, "expiry"), "effectiveExpiresAt")))
    details.expiry = ExpiryStatus{*deadline};
  if (details.shown.erase("rungs") > 0) {
    const Json& repository = member_of(json, "repository");
    details.ladder = LadderStatus{text_of(repository, "url"), text_of(repository, "path"),
                                  text_of(json, "promotionDirection") == "reverse",
                                  each_in(member_of(json, "rungs"), rung_in), text_of(json, "note")};
    details.shown.erase("note");
  }
  return details;
}

Action action_in(const Json& json) {
  return {named<Action::Type>(text_of(json, "type"), kActionTypes).value_or(Action::Type::Run), text_of(json, "file"),
          text_of(json, "text"), text_of(json, "note")};
}

DecommissionStatus decommission_in(const Json& json) {
  DecommissionStatus state{.stage = named<Stage>(text_of(json, "stage"), kStages).value_or(Stage::None),
                           .actions = each_in(member_of(json, "actions"), action_in),
                           .next = text_of(json, "next"),
                           .blocked_by = text_of(json, "blockedBy"),
                           .delete_requested = json.contains("deleteRequested"),
                           .evidence = text_of(json, "evidence"),
                           .source_commit = text_of(json, "sourceCommit"),
                           .dependants = texts_in(member_of(json, "dependants"))};
  if (const Json& entry = member_of(json, "authorization"); entry.is_object())
    state.authorization = Authorization{text_of(entry, "namespace"), text_of(entry, "name"), text_of(entry, "uid"),
                                        text_of(entry, "profile")};
  return state;
}

Json as_json(const DecommissionStatus& state) {
  Json json = {{"stage", to_string(state.stage)}};
  for (const auto& [type, file, text, note] : state.actions)
    json["actions"].push_back({{"type", to_string(type)}, {"file", file}, {"text", text}, {"note", note}});
  if (!state.can_be_armed()) return json;
  json["next"] = state.next;
  json["dependants"] = state.dependants;
  if (state.delete_requested) json["deleteRequested"] = true;
  if (!state.blocked_by.empty()) json["blockedBy"] = state.blocked_by;
  if (!state.evidence.empty())
    json.update({{"evidence", state.evidence}, {"sourceCommit", state.source_commit}, {"epoch", state.epoch}});
  if (const auto& entry = state.authorization) {
    json["authorization"] = {
        {"namespace", entry->namespace_}, {"name", entry->name}, {"uid", entry->uid}, {"profile", entry->profile}};
    json["authorizationEntry"] = authorization_entry(*entry);
  }
  return json;
}

Json as_json(const Details& details, const DecommissionStatus& state) {
  Json json = details.shown;
  for (const auto& [token, handover] : details.handovers) {
    Json& entry = json["tokenHandovers"][token] = {
        {"step", handover.step}, {"since", format_time(handover.since)}, {"awaits", handover.awaits}};
    if (!handover.successor.empty()) entry["successor"] = handover.successor;
  }
  if (const auto& expiry = details.expiry)
    json["expiry"] = {{"effectiveExpiresAt", format_time(expiry->deadline)},
                      {"expired", expiry->expired},
                      {"warningActive", expiry->warning},
                      {"extensions", expiry->extensions}};
  if (!details.stack_url.empty()) json["stack"]["url"] = details.stack_url;
  if (!details.parent.empty()) json["ladder"] = details.parent;
  if (const auto& ladder = details.ladder) {
    json["promotionDirection"] = ladder->reverse ? "reverse" : "forward";
    json["repository"] = {{"url", ladder->url}, {"path", ladder->path}};
    for (const RungStatus& rung : ladder->rungs) {
      Json& entry = json["rungs"].emplace_back(Json{{"name", rung.name},
                                                    {"stackName", rung.stack},
                                                    {"branch", rung.branch},
                                                    {"ready", rung.ready},
                                                    {"drift", rung.drift}});
      if (!rung.source.empty()) entry["sourceRung"] = rung.source;
    }
  }
  if (!state.can_be_armed()) return json;
  const Json flags = {{"deletionArmed", state.armed}, {"deletionReady", state.ready}};
  json.update(flags);
  if (details.expiry) json["expiry"].update(flags);
  return json;
}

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
          {"detail", child.detail()},
          {"differsAt", child.differs_at ? Json(*child.differs_at) : Json()},
          {"outOfSync", child.out_of_sync},
          {"expiresAt", child.expires_at ? Json(format_time(*child.expires_at)) : Json()}};
}

}  // namespace

std::string authorization_entry(const Authorization& authorization) {
  return std::format(R"(- {{namespace: "{}", name: "{}", uid: "{}", profile: "{}"}})", authorization.namespace_,
                     authorization.name, authorization.uid, authorization.profile);
}

std::string_view to_string(ChildState state) { return word_of(state, kChildStates); }
std::string_view to_string(ChildHealth health) { return word_of(health, kChildHealths); }
std::string_view to_string(Action::Type type) { return word_of(type, kActionTypes); }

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
               {"status", as_json(status.details, status.decommission)},
               {"decommission", as_json(status.decommission)},
               {"diagnostics", Json::array()},
               {"children", Json::array()}};
  Json& left_behind = json["leftBehind"] = Json::array();
  for (const LeftBehind& left : status.left_behind) left_behind.push_back(left.text());
  for (const Diagnostic& diagnostic : status.diagnostics) json["diagnostics"].push_back(as_json(diagnostic));
  for (const ChildStatus& child : status.children) json["children"].push_back(as_json(child));
  return json;
}

Json awaited_children(const RequestStatus& status) {
  Json json = Json::object();
  for (const ChildStatus& child : status.children)
    if (child.blocker)
      json[child.logical_name] = {{"text", child.blocker->text}, {"children", child.blocker->children}};
  return json;
}

Diagnostic diagnostic_in(const Json& json) {
  return {location_in(json),
          lower_case(text_of(json, "severity")) == "warning" ? Severity::Warning : Severity::Error,
          text_of(json, "code"),
          text_of(json, "field"),
          text_of(json, "message"),
          text_of(json, "remedy"),
          each_in(member_of(json, "related"),
                  [](const Json& each) { return Related{location_in(each), text_of(each, "note")}; })};
}

RequestStatus status_in(const Json& json, const Json& awaited) {
  return {
      .id = {text_of(json, "kind"), text_of(json, "namespace"), text_of(json, "name")},
      .uid = text_of(json, "uid"),
      .path = text_of(json, "path"),
      .unit = text_of(json, "unit"),
      .phase = named<Phase>(text_of(json, "phase"), kPhases).value_or(Phase::Waiting),
      .reason = text_of(json, "reason"),
      .message = text_of(json, "message"),
      .details = details_in(member_of(json, "status")),
      .decommission = decommission_in(member_of(json, "decommission")),
      .children = each_in(member_of(json, "children"), [&](const Json& each) { return child_in(each, awaited); }),
      .left_behind = each_in(member_of(json, "leftBehind"), [](const Json& each) { return LeftBehind{text_of(each)}; }),
      .diagnostics = each_in(member_of(json, "diagnostics"), diagnostic_in)};
}

}  // namespace stackvend
