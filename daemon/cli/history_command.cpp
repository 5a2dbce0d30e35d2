#include <format>
#include <iostream>
#include <ranges>

#include "daemon/cli/history_topics.hpp"
#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/stored_state.hpp"
#include "daemon/cli/table.hpp"
#include "daemon/support/clock.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

struct Question {
  const Topic* topic = history_topics().data();
  std::optional<std::string> name;
};

// A single operand that is no topic is a name.
Question read_operands(const std::vector<std::string>& operands) {
  if (operands.empty()) return {};
  std::vector<std::string> topics;
  for (const Topic& topic : history_topics()) {
    if (topic.name == operands.front())
      return {&topic, operands.size() > 1 ? std::optional(operands.back()) : std::nullopt};
    topics.emplace_back(topic.name);
  }
  if (operands.size() == 1) return {.name = operands.front()};
  throw UsageError(
      std::format("unknown topic {}; the topics are: {}", in_quotes(operands.front()), join(topics, ", ")));
}

std::optional<Time> moment(const Arguments& arguments, const std::string& flag) {
  if (!arguments.has(flag)) return std::nullopt;
  const std::string text = arguments.text(flag);
  if (const auto age = parse_age(text)) return wall_clock() - *age;
  for (const std::string& time : {text, text + "T00:00:00Z"})
    if (const auto parsed = parse_time(time)) return parsed;
  throw UsageError(std::format(
      "--{} must be a time such as 2030-01-20T00:00:00Z, a date, or an age such as 7d or 12h, not \"{}\"", flag, text));
}

HistoryFilter read_filter(const Arguments& arguments, const Question& question) {
  HistoryFilter filter{
      .query = {.requests = question.name ? parse_request_filter(*question.name) : store::RequestFilter(),
                .since = moment(arguments, "since"),
                .until = moment(arguments, "until"),
                .limit = arguments.count("limit")},
      .drift_kind = store::find_drift_kind(arguments.text("drift-kind"))};
  store::HistoryQuery& query = filter.query;
  if (query.since && query.until && *query.since > *query.until) throw UsageError("--since is later than --until");
  if (const std::string wanted = arguments.text("namespace"); !wanted.empty()) {
    if (query.requests.namespace_.value_or(wanted) != wanted)
      throw UsageError(in_quotes(*question.name) + " is not in the namespace that --namespace names");
    query.requests.namespace_ = wanted;
  }
  if (arguments.enabled("open") && arguments.enabled("closed")) throw UsageError("give --open or --closed, not both");
  if (arguments.enabled("open") || arguments.enabled("closed")) filter.open = arguments.enabled("open");
  if ((filter.open || filter.drift_kind) && question.topic->name != "drift")
    throw UsageError("--open, --closed and --drift-kind are for `stackvend history drift`");
  return filter;
}

// A request that is long gone is known by its history.
bool is_known(const store::Snapshot& snapshot, const store::RequestFilter& filter) {
  return snapshot.count_requests({.requests = filter}) > 0 ||
         std::ranges::any_of(history_topics(), [&](const Topic& topic) {
           return !topic.list(snapshot, {.query = {.requests = filter, .limit = 1}}).items.empty();
         });
}

std::string csv_text(const Topic& topic, const Json& items) {
  const TableRow columns = split(topic.csv_columns, ' ');
  std::vector<TableRow> rows{columns};
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    TableRow& row = rows.emplace_back();
    for (const std::string& column : columns) row.push_back(cell_of(item->value(column, Json())));
  }
  return format_csv(rows);
}

ExitCode run_history(const Arguments& arguments) {
  const Question question = read_operands(arguments.operands);
  const HistoryFilter filter = read_filter(arguments, question);
  const store::Store store = open_store(arguments);
  const store::Snapshot snapshot = store.read();
  if (question.name && !is_known(snapshot, filter.query.requests)) throw no_such_request(snapshot, *question.name);
  const Listing listing = question.topic->list(snapshot, filter);
  if (arguments.text("output") == "json")
    std::cout << store::to_text({{"items", listing.items}, {"next", nullptr}}) << '\n';
  else if (arguments.text("output") == "csv")
    std::cout << csv_text(*question.topic, listing.items);
  else
    std::cout << format_table(listing.table);
  return ExitCode::Done;
}

}  // namespace

Command history_command() {
  const Flags flags{state_flag(),
                    {"since", "WHEN", "Only what happened at or after this time, date or age, such as 7d"},
                    {"until", "WHEN", "Only what happened before this time, date or age"},
                    {"namespace", "NAME", "Only the requests of this namespace"},
                    {"limit", "COUNT", "Only this many, the newest"},
                    {"drift-kind",
                     "KIND",
                     "Only this kind of drift",
                     std::nullopt,
                     {"unapplied", "provider", "stray", "branch", "ladder"}},
                    {"open", "", "Only drift that is open"},
                    {"closed", "", "Only drift that has closed"},
                    {"output", "FORMAT", "How the history is written", "table", {"table", "json", "csv"}, 'o'}};
  return {"history",
          "Show the history of decommissions, commits, drift or ladders",
          "TOPIC NAME",
          flags,
          run_history,
          {{"One stack's stages and extensions", "decommissions paymentsdev --state /var/lib/stackvend"},
           {"Who changed one stack in the last month", "commits paymentsdev --since 30d --state /var/lib/stackvend"},
           {"What has drifted now", "drift --open --state /var/lib/stackvend"},
           {"Each change of one ladder's revisions and drift", "ladders storefront --state /var/lib/stackvend"},
           {"Every decommission event since a date, for a spreadsheet",
            "decommissions --since 2030-01-01 --state /var/lib/stackvend -o csv"}}};
}

}  // namespace stackvend
