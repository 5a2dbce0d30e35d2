#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/stored_state.hpp"
#include "daemon/cli/table.hpp"
#include "render/base/text.hpp"
#include "render/model/pacing.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

std::string describe(const store::Health& health) {
  switch (health.state) {
    case store::HealthState::Ok:
      return "ok";
    case store::HealthState::Failing:
      return "failing: " + health.message;
    case store::HealthState::NotConfigured:
      return "none";
    case store::HealthState::Unknown:
      break;
  }
  return "unknown";
}

std::string position(const std::string& branch, const std::string& commit) {
  return commit.empty() ? "nothing yet" : branch + " at " + short_commit(commit);
}

std::string open_drift(const store::Snapshot& snapshot) {
  std::vector<std::string> counts;
  for (const auto& [kind, count] : snapshot.open_drift_counts())
    if (count > 0) counts.push_back(std::format("{} {}", count, store::to_string(kind)));
  return counts.empty() ? "none open" : join(counts, ", ") + "; see `stackvend history drift --open`";
}

std::vector<TableRow> overview(const store::Snapshot& snapshot) {
  const store::Summary summary = snapshot.summary();
  std::vector<TableRow> rows{{"Source", position(summary.source_branch, summary.source_commit)},
                             {"Output", position(summary.output_branch, summary.output_commit)},
                             {"Git", describe(summary.git.health)},
                             {"Cluster", describe(summary.cluster.health)},
                             {"Drift", open_drift(snapshot)}};
  for (const auto& [channel, stored] : summary.channels)
    rows.push_back({channel == "forge" ? "Git host" : "Notifications", describe(stored.health)});
  for (const std::string& hold : summary.holds) rows.push_back({"Held", hold});
  for (const auto& [title, text] : in_words(pacing_in(Json::parse(summary.pacing)))) rows.push_back({title, text});
  for (const std::string& problem : summary.diagnostics)
    rows.push_back({"Problem", problem_text(diagnostic_in(Json::parse(problem)))});
  return rows;
}

std::string fleet_text(const store::Snapshot& snapshot) {
  std::vector<TableRow> rows{{"NAMESPACE", "KIND", "NAME", "PHASE", "STAGE", "REASON", "MESSAGE"}};
  std::string ladders;
  std::string decommissions;
  std::string left_behind;
  for (const store::StoredRequest& stored : snapshot.requests()) {
    const store::RequestRow& row = stored.row;
    const RequestStatus request = status_in(store::as_json(stored));
    const std::string stage(to_string(request.decommission.stage));
    rows.push_back({row.id.namespace_, row.id.kind, row.id.name, row.phase, stage, row.reason, row.message});
    ladders += ladder_text(request);
    decommissions += decommission_text(request);
    left_behind += left_behind_text(request);
  }
  return format_table(rows) + ladders + decommissions + left_behind;
}

// A product request often has the name of its stack, so one name may match several.
std::string detail_text(const store::Snapshot& snapshot, const store::RequestFilter& filter) {
  std::string text;
  for (const store::StoredRequest& stored : snapshot.requests({.requests = filter}))
    text += (text.empty() ? "" : "\n") + request_text(stored);
  return text;
}

ExitCode run_status(const Arguments& arguments) {
  const std::optional<std::string>& name = arguments.operand;
  const store::RequestFilter filter = name ? parse_request_filter(*name) : store::RequestFilter();
  const store::Store store = open_store(arguments);
  const store::Snapshot snapshot = store.read();
  if (name && snapshot.requests({.requests = filter, .limit = 1}).empty()) throw no_such_request(snapshot, *name);
  if (arguments.text("output") == "json") {
    store::write_status_document(snapshot, snapshot.summary(), filter,
                                 [](std::string_view part) { std::cout << part; });
    std::cout << '\n';
  } else {
    std::cout << format_table(overview(snapshot)) << '\n'
              << (name ? detail_text(snapshot, filter) : fleet_text(snapshot));
  }
  return ExitCode::Done;
}

}  // namespace

Command status_command() {
  const Flags flags{state_flag(), {"output", "FORMAT", "How the status is written", "table", {"table", "json"}, 'o'}};
  return {"status",
          "Show what the last pass decided",
          "NAME",
          flags,
          run_status,
          {{"Every request and its phase", "--state /var/lib/stackvend"},
           {"One request in full, with its authorization entry", "paymentsdev --state /var/lib/stackvend"},
           {"Every request, for a script", "--state /var/lib/stackvend -o json"}}};
}

}  // namespace stackvend
