#include <array>
#include <format>
#include <iostream>
#include <ranges>

#include "daemon/commands/shared_flags.hpp"
#include "daemon/commands/stored_state.hpp"
#include "daemon/commands/table.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

// One topic's rows, in each form that the command writes.
struct Listing {
  Json items = Json::array();   // newest first, as the API gives them
  std::vector<TableRow> table;  // the heading, then oldest first
};

struct Topic {
  std::string_view name;
  Listing (*list)(const store::Snapshot&, const store::HistoryQuery&);
};

std::string describe(const store::StackFacts& stack) {
  std::vector<std::string> facts;
  if (!stack.id.empty()) facts.push_back("ID " + stack.id);
  if (!stack.url.empty()) facts.push_back(stack.url);
  if (!stack.retention_class.empty()) facts.push_back("retention class " + stack.retention_class);
  return join(facts, ", ");
}

// What happened, and the lines that go with it.
std::pair<std::string, std::vector<std::string>> describe(const store::DecommissionEvent& event) {
  if (const auto* added = std::get_if<store::Extension>(&event.change))
    return {"Extended",
            {std::format("To {}. Declared: requested by {} at {}, for: {}", added->extended_to, added->requested_by,
                         added->recorded_at, added->reason)}};
  const auto& change = std::get<store::StageChange>(event.change);
  std::vector<std::string> lines{change.evidence};
  if (const std::string stack = describe(event.stack); change.previous_stage == "None" && !stack.empty())
    lines.push_back("Stack: " + stack);
  for (const std::string& what : change.left_behind) lines.push_back("Left behind: " + what);
  return {change.stage, lines};
}

Listing list_decommissions(const store::Snapshot& snapshot, const store::HistoryQuery& query) {
  const std::vector<store::StoredDecommissionEvent> rows = snapshot.decommission_events(query);
  Listing listing{.table = {{"TIME", "REQUEST", "EVENT", "SOURCE", "AUTHOR", "OUTPUT", "EVIDENCE"}}};
  for (const store::StoredDecommissionEvent& row : rows) listing.items.push_back(store::as_json(row));
  for (const auto& [sequence, event] : std::views::reverse(rows)) {
    const auto [what, lines] = describe(event);
    listing.table.push_back({format_time(event.time), event.request.namespace_ + "/" + event.request.name, what,
                             short_commit(event.source.commit),
                             event.source.author.empty() ? "unknown" : event.source.author,
                             short_commit(event.output_commit), lines.front()});
    for (const std::string& line : lines | std::views::drop(1)) listing.table.push_back({"", "", "", "", "", "", line});
  }
  return listing;
}

Listing list_ladders(const store::Snapshot& snapshot, const store::HistoryQuery& query) {
  const std::vector<store::StoredLadderEvent> rows = snapshot.ladder_events(query);
  Listing listing{.table = {{"TIME", "LADDER", "RUNG", "REVISION", "DRIFT", "MESSAGE"}}};
  for (const store::StoredLadderEvent& row : rows) listing.items.push_back(store::as_json(row));
  for (const store::StoredLadderEvent& row : std::views::reverse(rows))
    listing.table.push_back({format_time(row.observed_at), row.ladder.namespace_ + "/" + row.ladder.name,
                             row.look.rung.name, short_commit(row.look.revision.value_or("none")),
                             std::string(store::to_string(row.look.drift)), row.look.message});
  return listing;
}

// The first is the default.
constexpr std::array kTopics{Topic{"decommissions", list_decommissions}, Topic{"ladders", list_ladders}};

struct Question {
  const Topic* topic = kTopics.data();
  std::optional<std::string> name;
};

// A single operand that is no topic is a name.
Question read_operands(const std::vector<std::string>& operands) {
  if (operands.empty()) return {};
  std::vector<std::string> topics;
  for (const Topic& topic : kTopics) {
    if (topic.name == operands.front())
      return {&topic, operands.size() > 1 ? std::optional(operands.back()) : std::nullopt};
    topics.emplace_back(topic.name);
  }
  if (operands.size() == 1) return {.name = operands.front()};
  throw UsageError(
      std::format("unknown topic {}; the topics are: {}", in_quotes(operands.front()), join(topics, ", ")));
}

bool is_known(const store::Snapshot& snapshot, const Topic& topic, const store::RequestFilter& filter) {
  return !snapshot.requests({.requests = filter, .limit = 1}).empty() ||
         !topic.list(snapshot, {.requests = filter, .limit = 1}).items.empty();
}

ExitCode run(const Arguments& arguments) {
  const auto [topic, name] = read_operands(arguments.operands);
  const store::HistoryQuery query{.requests = name ? parse_request_filter(*name) : store::RequestFilter(),
                                  .since = arguments.time("since"),
                                  .until = arguments.time("until")};
  const store::Store store = open_store(arguments);
  const store::Snapshot snapshot = store.read();
  if (name && !is_known(snapshot, *topic, query.requests)) throw no_such_request(snapshot, *name);
  const Listing listing = topic->list(snapshot, query);
  if (arguments.text("output") == "json")
    std::cout << store::to_text({{"items", listing.items}, {"next", nullptr}}) << '\n';
  else
    std::cout << format_table(listing.table);
  return ExitCode::Done;
}

}  // namespace

Command history_command() {
  const Flags flags{state_flag(),
                    {"since", "RFC3339", "Only what happened at or after this time"},
                    {"until", "RFC3339", "Only what happened before this time"},
                    {"output", "FORMAT", "How the history is written", "table", {"table", "json"}, 'o'}};
  return {"history",
          "Show the history of decommissions or of ladders",
          "TOPIC NAME",
          flags,
          run,
          {{"One stack's stages and extensions", "decommissions paymentsdev --state /var/lib/stackvend"},
           {"Each change of one ladder's revisions and drift", "ladders storefront --state /var/lib/stackvend"},
           {"Every decommission event since a date, for a script",
            "decommissions --since 2030-01-01T00:00:00Z --state /var/lib/stackvend -o json"}}};
}

}  // namespace stackvend
