#include <iostream>

#include "daemon/commands/shared_flags.hpp"
#include "daemon/commands/table.hpp"
#include "store/documents.hpp"
#include "store/store.hpp"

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
  return commit.empty() ? "nothing yet" : branch + " at " + commit.substr(0, 12);
}

std::string describe_problem(const std::string& document) {
  const Json problem = Json::parse(document);
  const Location where{problem.value("file", ""), problem.value("line", 0), problem.value("column", 0)};
  return to_string(where) + ": " + problem.value("message", "");
}

std::vector<TableRow> overview(const store::Summary& summary) {
  std::vector<TableRow> rows{{"Source", position(summary.source_branch, summary.source_commit)},
                             {"Output", position(summary.output_branch, summary.output_commit)},
                             {"Git", describe(summary.git.health)},
                             {"Cluster", describe(summary.cluster.health)}};
  for (const std::string& hold : summary.holds) rows.push_back({"Held", hold});
  for (const std::string& problem : summary.diagnostics) rows.push_back({"Problem", describe_problem(problem)});
  return rows;
}

std::vector<TableRow> requests(const store::Snapshot& snapshot) {
  std::vector<TableRow> rows{{"NAMESPACE", "KIND", "NAME", "PHASE", "REASON", "MESSAGE"}};
  for (const store::StoredRequest& request : snapshot.requests()) {
    const store::RequestRow& row = request.row;
    rows.push_back({row.id.namespace_, row.id.kind, row.id.name, row.phase, row.reason, row.message});
  }
  return rows;
}

ExitCode run(const Arguments& arguments) {
  const std::filesystem::path file = std::filesystem::path(arguments.text("state")) / store::file_name;
  if (!std::filesystem::exists(file))
    throw UsageError(file.string() + " does not exist; give the --state of `serve` or `reconcile`");
  const store::Store store(file, store::Access::ReadOnly);
  const store::Snapshot snapshot = store.read();
  if (arguments.text("output") == "json")
    std::cout << store::status_document(snapshot) << '\n';
  else
    std::cout << format_table(overview(snapshot.summary())) << '\n' << format_table(requests(snapshot));
  return ExitCode::Done;
}

}  // namespace

Command status_command() {
  const Flags flags{state_flag(), {"output", "FORMAT", "How the status is written", "table", {"table", "json"}, 'o'}};
  return {"status",
          "Show what the last pass decided",
          "",
          flags,
          run,
          {{"Every request and its phase", "--state /var/lib/stackvend"},
           {"The same, for a script", "--state /var/lib/stackvend -o json"}}};
}

}  // namespace stackvend
