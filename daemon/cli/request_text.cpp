#include "daemon/cli/request_text.hpp"

#include "daemon/cli/stored_state.hpp"
#include "daemon/cli/table.hpp"
#include "daemon/support/printable.hpp"
#include "render/base/diagnostic.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

using Rows = std::vector<TableRow>;

std::string text_of(const Json& object, const char* key) { return object.value(key, ""); }

std::string title_of(const Json& request) {
  return printable(text_of(request, "kind") + " " + text_of(request, "namespace") + "/" + text_of(request, "name"));
}

// A row for each of these keys that has a value.
Rows labelled(const Json& object, std::initializer_list<std::pair<const char*, const char*>> labels) {
  Rows rows;
  for (const auto& [label, key] : labels)
    if (const std::string value = text_of(object, key); !value.empty()) rows.push_back({label, value});
  return rows;
}

std::string indented(Rows rows) {
  for (TableRow& row : rows) row.insert(row.begin(), "");
  return format_table(rows);
}

std::string section(const std::string& title, const Rows& rows) {
  return rows.empty() ? "" : "\n" + title + "\n" + indented(rows);
}

Rows list_rows(const Json& list) {
  Rows rows;
  for (const Json& item : list) rows.push_back({item.get<std::string>()});
  return rows;
}

// Each scalar with its path, such as "expiry.extensions.0.reason".
Rows field_rows(const Json& fields) {
  Rows rows;
  const Json flat = fields.flatten();
  for (const auto& [pointer, value] : flat.items())
    if (!value.is_null() && !pointer.empty())
      rows.push_back(
          {join(split(pointer.substr(1), '/'), "."), value.is_string() ? value.get<std::string>() : value.dump()});
  return rows;
}

Rows problem_rows(const Json& request) {
  Rows rows;
  for (const Json& problem : request.at("diagnostics")) {
    rows.push_back({text_of(problem, "severity"), problem_text(problem)});
    if (const std::string remedy = text_of(problem, "remedy"); !remedy.empty()) rows.push_back({"", remedy});
  }
  return rows;
}

Rows milestone_rows(const Json& request) {
  if (text_of(request, "phase") == "Removing" || text_of(request, "phase") == "Removed") return {};
  Rows rows;
  for (const char* name : {"accepted", "published", "applied", "ready"}) {
    const Json& milestone = request.at("milestones").at(name);
    if (const Json& reached = milestone.at("reached"); reached.is_null())
      rows.push_back({name, "unknown"});
    else
      rows.push_back({name, reached.get<bool>() ? "yes" : "no", "since " + text_of(milestone, "since")});
  }
  return rows;
}

Rows child_rows(const Json& request) {
  Rows rows;
  for (const Json& child : request.at("children"))
    rows.push_back({text_of(child, "kind"), text_of(child, "name"), text_of(child, "state"), text_of(child, "health"),
                    text_of(child, "detail")});
  if (!rows.empty()) rows.insert(rows.begin(), {"KIND", "NAME", "STATE", "HEALTH", "DETAIL"});
  return rows;
}

std::string decommission_section(const Json& decommission) {
  if (!decommission.contains("next") && text_of(decommission, "stage") == "None") return "";
  Rows rows = labelled(decommission, {{"Stage", "stage"},
                                      {"Entered at commit", "sourceCommit"},
                                      {"Evidence", "evidence"},
                                      {"Next", "next"},
                                      {"Blocked by", "blockedBy"}});
  if (const auto dependants = decommission.value("dependants", std::vector<std::string>()); !dependants.empty())
    rows.push_back({"Dependants", join(dependants, ", ")});
  std::string text = section("Decommission", rows);
  if (decommission.contains("authorizationEntry"))
    text += section("Its entry under deletionAuthorizations", {{text_of(decommission, "authorizationEntry")}});
  return text;
}

std::string rungs_section(const std::string& title, const Json& status) {
  if (!status.contains("rungs")) return "";
  Rows rows{{"RUNG", "STACK", "READY", "BRANCH", "REVISION", "READ AT", "DRIFT", "SINCE", "MESSAGE"}};
  for (const Json& rung : status.at("rungs"))
    rows.push_back({text_of(rung, "name"), text_of(rung, "stackName"), rung.value("ready", false) ? "yes" : "no",
                    text_of(rung, "branch"), short_commit(rung.value("observedRevision", "none")),
                    text_of(rung, "observedAt"), text_of(rung, "drift"), text_of(rung, "driftedSince"),
                    text_of(rung, "message")});
  return section(title, rows) + (status.contains("note") ? indented({{text_of(status, "note")}}) : "");
}

Rows differing_file_rows(const Json& status) {
  Rows rows;
  for (const Json& rung : status.value("rungs", Json::array())) {
    const Json files = rung.value("files", Json::array());
    for (const Json& file : files)
      rows.push_back({text_of(rung, "name"), text_of(file, "path"), text_of(file, "state"),
                      file.value("ownChange", false) ? "own change" : "behind"});
    if (const std::size_t count = rung.value("fileCount", 0U); count > files.size())
      rows.push_back({text_of(rung, "name"), "and " + std::to_string(count - files.size()) + " more"});
  }
  return rows;
}

}  // namespace

std::string problem_text(const Json& problem) {
  const Location where{problem.value("file", ""), problem.value("line", 0), problem.value("column", 0)};
  return to_string(where) + ": " + text_of(problem, "message");
}

std::string decommission_text(const Json& request) {
  const Json& decommission = request.at("decommission");
  const std::string stage = text_of(decommission, "stage");
  const bool asks = decommission.value("deleteRequested", false);
  if (!decommission.contains("next") || (stage == "None" && !asks && !decommission.contains("blockedBy"))) return "";
  Rows rows = labelled(decommission, {{"Next", "next"}, {"Blocked by", "blockedBy"}});
  if (stage == "None" && asks && decommission.contains("authorizationEntry"))
    rows.push_back({"Authorization", text_of(decommission, "authorizationEntry")});
  return section(title_of(request) + " is at stage " + stage, rows);
}

std::string left_behind_text(const Json& request) {
  return section(title_of(request) + " left behind", list_rows(request.at("leftBehind")));
}

std::string ladder_text(const Json& request) { return rungs_section(title_of(request), request.at("status")); }

std::string request_text(const Json& request) {
  const Rows outline = labelled(request, {{"File", "path"},
                                          {"UID", "uid"},
                                          {"Phase", "phase"},
                                          {"Since", "phaseSince"},
                                          {"Reason", "reason"},
                                          {"Message", "message"}});
  Json fields = request.at("status");
  const Json tokens = fields.value("tokenExpiries", Json::object());
  const std::string rungs = rungs_section("Rungs", fields) + section("Files that differ", differing_file_rows(fields));
  for (const char* shown : {"tokenExpiries", "rungs", "note"}) fields.erase(shown);
  return title_of(request) + "\n" + indented(outline) + section("Milestones", milestone_rows(request)) +
         section("Problems", problem_rows(request)) + decommission_section(request.at("decommission")) +
         section("Left behind", list_rows(request.at("leftBehind"))) + section("Tokens expire", field_rows(tokens)) +
         rungs + section("Status", field_rows(fields)) + section("Children", child_rows(request));
}

}  // namespace stackvend
