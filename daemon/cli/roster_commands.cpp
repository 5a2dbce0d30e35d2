#include <absl/strings/ascii.h>

#include <iostream>

#include "daemon/cli/proposal.hpp"
#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/stored_state.hpp"
#include "daemon/cli/table.hpp"
#include "daemon/history/roster_reader.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"

namespace stackvend {
namespace {

Flags roster_flags(const Flags& own) {
  return join_flags({{against_flag(true)},
                     own,
                     {{"output", "FORMAT", "How the list is written", "table", {"table", "json", "csv"}, 'o'}}});
}

// The columns are keys of the items. A table shows fewer than CSV.
void print_rows(const Arguments& arguments, const Json& items, const char* of_csv, const char* of_table) {
  const bool is_csv = arguments.text("output") == "csv";
  const TableRow columns = split(is_csv ? of_csv : of_table, ' ');
  std::vector<TableRow> rows{columns};
  if (!is_csv) std::ranges::for_each(rows.front(), [](std::string& title) { absl::AsciiStrToUpper(&title); });
  for (const Json& item : items) {
    TableRow& row = rows.emplace_back();
    for (const std::string& column : columns)
      row.push_back(!is_csv && column == "commit" ? short_commit(item.at(column)) : cell_of(item.at(column)));
  }
  std::cout << (is_csv ? format_csv(rows) : format_table(rows));
}

ExitCode report_unreadable(const RosterReader& reader) {
  for (const std::string& path : reader.unreadable())
    std::cerr
        << path
        << ": this record cannot be read, so the list may lack something. Restore it from the branch's history.\n";
  return reader.unreadable().empty() ? ExitCode::Done : ExitCode::Refused;
}

ExitCode run_inventory(const Arguments& arguments) {
  const std::vector<std::string> labels = arguments.list("label");
  for (const std::string& label : labels)
    if (label.find('=') == std::string::npos) throw UsageError("--label must be KEY=VALUE, not " + in_quotes(label));
  const auto [repository, commit] = open_published(arguments);
  RosterReader reader;
  Json items = Json::array();
  for (const roster::Stack& stack : reader.stacks(repository, commit))
    if (std::ranges::all_of(labels, [&](const std::string& label) { return has_label(stack, label); }))
      items.push_back(as_json(stack));
  if (arguments.text("output") == "json")
    std::cout << store::to_text({{"items", items}}) << '\n';
  else
    print_rows(arguments, items,
               "slug namespace organization region usage profile labels url expiresAt stage ladder file",
               "slug namespace organization region usage labels url expiresAt");
  return report_unreadable(reader);
}

ExitCode run_access(const Arguments& arguments) {
  const auto given = [&](const char* flag) {
    return arguments.has(flag) ? std::optional(arguments.text(flag)) : std::nullopt;
  };
  const std::optional<Time> at = arguments.time("at");
  const auto [repository, head] = open_published(arguments);
  if (repository.is_shallow())
    throw UsageError("this clone is shallow, and the answer lies in the branch's history; run `git fetch --unshallow`");
  RosterReader reader;
  const std::vector<roster::Claim> claims = reader.claims(repository, head, at);
  const std::vector<roster::Entitlement> rows = entitlements(claims, {given("user"), given("stack")});
  Json all = Json::array();
  for (const roster::Entitlement& each : rows) all.push_back(as_json(each));
  if (arguments.text("output") == "json")
    std::cout << store::to_text(as_json(rows)) << '\n';
  else
    print_rows(arguments, all,
               "stack holderType holder team right permissions state namespace kind name file commit since",
               "stack holderType holder team right state file commit since");
  return report_unreadable(reader);
}

}  // namespace

Command inventory_command() {
  return {
      "inventory",
      "List the published stacks, with their owners",
      "DIR",
      roster_flags(
          {{.name = "label", .value_name = "KEY=VALUE", .help = "Only stacks with this label", .repeatable = true}}),
      run_inventory,
      {{"Every stack, for a spreadsheet", "--against origin/rendered -o csv"},
       {"One team's stacks", "--against origin/rendered --label owner=payments"}}};
}

Command access_command() {
  return {"access",
          "List who is granted what, now or at an earlier time",
          "DIR",
          roster_flags({{"user", "EMAIL", "Only what this user, group or user ID has"},
                        {"stack", "SLUG", "Only in this stack"},
                        {"at", "RFC3339", "As published at this time"}}),
          run_access,
          {{"Who can get into one stack", "--against origin/rendered --stack paymentsdev"},
           {"What a leaver had", "--against origin/rendered --user leaver@example.org --at 2030-01-20T00:00:00Z"}}};
}

}  // namespace stackvend
