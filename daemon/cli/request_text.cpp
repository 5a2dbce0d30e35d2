#include "daemon/cli/stored_state.hpp"

#include "daemon/cli/table.hpp"
#include "daemon/support/printable.hpp"
#include "render/base/diagnostic.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

using Rows = std::vector<TableRow>;

std::string title_of(const RequestStatus& request) { return printable(to_string(request.id)); }

// Those that have a value.
Rows filled(Rows rows) {
  std::erase_if(rows, [](const TableRow& row) { return row.back().empty(); });
  return rows;
}

std::string indented(Rows rows) {
  for (TableRow& row : rows) row.insert(row.begin(), "");
  return format_table(rows);
}

std::string section(const std::string& title, const Rows& rows) {
  return rows.empty() ? "" : "\n" + title + "\n" + indented(rows);
}

Rows left_behind_rows(const RequestStatus& request) {
  Rows rows;
  for (const LeftBehind& left : request.left_behind) rows.push_back({left.text()});
  for (const Json& access : value_at(request.details.shown, "/remainingAccess"))
    rows.push_back({access.get<std::string>()});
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

Rows problem_rows(const RequestStatus& request) {
  Rows rows;
  for (const Diagnostic& problem : request.diagnostics) {
    rows.push_back({problem.severity == Severity::Error ? "error" : "warning", problem_text(problem)});
    if (!problem.remedy.empty()) rows.push_back({"", problem.remedy});
  }
  return rows;
}

std::string time_text(const std::optional<Time>& time) { return time ? format_time(*time) : ""; }

Rows milestone_rows(const store::StoredRequest& stored, Phase phase) {
  if (phase == Phase::Removing || phase == Phase::Removed) return {};
  Rows rows;
  for (const auto& [name, member] : store::milestone_names<store::Milestone>) {
    const auto& [reached, since] = stored.milestones.*member;
    if (reached == store::Reached::Unknown)
      rows.push_back({std::string(name), "unknown"});
    else
      rows.push_back({std::string(name), reached == store::Reached::Yes ? "yes" : "no", "since " + time_text(since)});
  }
  return rows;
}

Rows child_rows(const RequestStatus& request) {
  Rows rows;
  for (const ChildStatus& child : request.children)
    rows.push_back({child.key.kind, child.key.name, std::string(to_string(child.state)),
                    std::string(to_string(child.health)), child.detail()});
  if (!rows.empty()) rows.insert(rows.begin(), {"KIND", "NAME", "STATE", "HEALTH", "DETAIL"});
  return rows;
}

// Not in a table, so that the text can be copied as it stands.
std::string actions_text(const DecommissionStatus& state) {
  std::string text;
  for (const Action& action : state.actions) {
    text += section(std::string(to_string(action.type)) + (action.file.empty() ? "" : " " + printable(action.file)),
                    {{action.note}}) +
            "\n";
    for (const std::string& line : split(action.text, '\n'))
      if (!line.empty()) text += printable(line) + "\n";
  }
  return text;
}

std::string decommission_section(const DecommissionStatus& state) {
  if (!state.can_be_armed() && state.stage == Stage::None) return actions_text(state);
  std::string text = section("Decommission", filled({{"Stage", std::string(to_string(state.stage))},
                                                     {"Entered at commit", state.source_commit},
                                                     {"Evidence", state.evidence},
                                                     {"Next", state.next},
                                                     {"Blocked by", state.blocked_by},
                                                     {"Dependants", join(state.dependants, ", ")}}));
  if (state.authorization)
    text += section("Its entry under deletionAuthorizations", {{authorization_entry(*state.authorization)}});
  return text + actions_text(state);
}

std::string rungs_section(const std::string& title, const std::optional<LadderStatus>& ladder) {
  if (!ladder) return "";
  Rows rows{{"RUNG", "STACK", "READY", "BRANCH", "REVISION", "READ AT", "DRIFT", "SINCE", "MESSAGE"}};
  for (const RungStatus& rung : ladder->rungs)
    rows.push_back({rung.name, rung.stack, rung.ready ? "yes" : "no", rung.branch,
                    rung.revision.empty() ? "none" : short_commit(rung.revision), time_text(rung.observed_at),
                    rung.drift, time_text(rung.drifted_since), rung.message});
  return section(title, rows) + (ladder->note.empty() ? "" : indented({{ladder->note}}));
}

Rows differing_file_rows(const LadderStatus& ladder) {
  Rows rows;
  for (const RungStatus& rung : ladder.rungs) {
    for (const DifferingFile& file : rung.files)
      rows.push_back({rung.name, file.path, file.state, file.own_change ? "own change" : "behind"});
    if (rung.file_count > rung.files.size())
      rows.push_back({rung.name, "and " + std::to_string(rung.file_count - rung.files.size()) + " more"});
  }
  return rows;
}

}  // namespace

std::string problem_text(const Diagnostic& problem) { return to_string(problem.where) + ": " + problem.message; }

std::string decommission_text(const RequestStatus& request) {
  const DecommissionStatus& state = request.decommission;
  const bool begun = state.stage != Stage::None;
  if (!state.can_be_armed() || (!begun && !state.delete_requested && state.blocked_by.empty())) return "";
  Rows rows = filled({{"Next", state.next}, {"Blocked by", state.blocked_by}});
  if (!begun && state.delete_requested && state.authorization)
    rows.push_back({"Authorization", authorization_entry(*state.authorization)});
  return section(title_of(request) + " is at stage " + std::string(to_string(state.stage)), rows);
}

std::string left_behind_text(const RequestStatus& request) {
  return section(title_of(request) + " left behind", left_behind_rows(request));
}

std::string ladder_text(const RequestStatus& request) {
  return rungs_section(title_of(request), request.details.ladder);
}

std::string request_text(const store::StoredRequest& stored) {
  const RequestStatus request = status_in(store::as_json(stored));
  const Rows outline = filled({{"File", request.path},
                               {"UID", request.uid},
                               {"Phase", std::string(to_string(request.phase))},
                               {"Since", format_time(stored.phase_since)},
                               {"Reason", request.reason},
                               {"Message", request.message}});
  Json fields = request.details.shown;
  const Json tokens = std::exchange(fields["tokenExpiries"], nullptr);
  fields.erase("remainingAccess");
  const std::optional<LadderStatus>& ladder = request.details.ladder;
  return title_of(request) + "\n" + indented(outline) + section("Milestones", milestone_rows(stored, request.phase)) +
         section("Problems", problem_rows(request)) + decommission_section(request.decommission) +
         section("Left behind", left_behind_rows(request)) + section("Tokens expire", field_rows(tokens)) +
         rungs_section("Rungs", ladder) +
         section("Files that differ", differing_file_rows(ladder.value_or(LadderStatus()))) +
         section("Status", field_rows(fields)) + section("Children", child_rows(request));
}

}  // namespace stackvend
