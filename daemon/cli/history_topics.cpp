#include "daemon/cli/history_topics.hpp"

#include <array>
#include <format>
#include <ranges>

#include "daemon/cli/stored_state.hpp"
#include "daemon/support/printable.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend {
namespace {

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
  if (!event.released_in.empty())
    lines.push_back(std::format("Held, and released by {} in {}", event.released_by, short_commit(event.released_in)));
  for (const std::string& what : change.left_behind) lines.push_back("Left behind: " + what);
  return {change.stage, lines};
}

Listing list_decommissions(const store::Snapshot& snapshot, const HistoryFilter& filter) {
  const std::vector<store::StoredDecommissionEvent> rows = snapshot.decommission_events(filter.query);
  Listing listing{.table = {{"TIME", "REQUEST", "EVENT", "SOURCE", "AUTHOR", "OUTPUT", "EVIDENCE"}}};
  for (const store::StoredDecommissionEvent& row : rows) listing.items.push_back(store::as_json(row));
  for (const auto& [sequence, event] : std::views::reverse(rows)) {
    const auto [what, lines] = describe(event);
    listing.table.push_back(
        {format_time(event.time), event.request.namespace_ + "/" + event.request.name, what,
         short_commit(event.source.commit),
         event.source.author.empty() ? "unknown" : store::credit_line(event.source.author, event.source.merger),
         short_commit(event.output_commit), lines.front()});
    for (const std::string& line : lines | std::views::drop(1)) listing.table.push_back({"", "", "", "", "", "", line});
  }
  return listing;
}

Listing list_ladders(const store::Snapshot& snapshot, const HistoryFilter& filter) {
  const std::vector<store::StoredLadderEvent> rows = snapshot.ladder_events(filter.query);
  Listing listing{.table = {{"TIME", "LADDER", "RUNG", "REVISION", "DRIFT", "MESSAGE"}}};
  for (const store::StoredLadderEvent& row : rows) listing.items.push_back(store::as_json(row));
  for (const store::StoredLadderEvent& row : std::views::reverse(rows))
    listing.table.push_back({format_time(row.observed_at), row.ladder.namespace_ + "/" + row.ladder.name,
                             row.look.rung.name, short_commit(row.look.revision.value_or("none")),
                             std::string(store::to_string(row.look.drift)), row.look.message});
  return listing;
}

std::string changes_of(const store::StoredCommit& stored) {
  const store::SourceCommit& commit = stored.commit;
  std::vector<std::string> parts;
  const auto add = [&](const std::string& verb, const std::vector<store::RequestId>& ids) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const store::RequestId& id : ids) names.push_back(id.namespace_ + "/" + id.name);
    if (!names.empty()) parts.push_back(verb + " " + join_some(names));
  };
  if (stored.dropped) parts.emplace_back("dropped by a force-push");
  if (commit.forced) parts.emplace_back("force-pushed");
  if (!commit.signer.empty()) parts.push_back("signed by " + commit.signer);
  if (!commit.unverified.empty()) parts.push_back(commit.unverified);
  add("added", commit.added);
  add("changed", commit.changed);
  add("removed", commit.removed);
  if (commit.policy_changed) parts.emplace_back("changed the policy");
  return join(parts, "; ");
}

Listing list_commits(const store::Snapshot& snapshot, const HistoryFilter& filter) {
  const store::HistoryQuery& query = filter.query;
  const std::vector<store::StoredCommit> rows =
      snapshot.commits({.requests = query.requests, .since = query.since, .until = query.until, .limit = query.limit});
  Listing listing{.table = {{"TIME", "SOURCE", "OUTPUT", "AUTHOR", "SUBJECT", "CHANGES"}}};
  for (const store::StoredCommit& row : rows) listing.items.push_back(store::as_json(row));
  for (const store::StoredCommit& row : std::views::reverse(rows))
    listing.table.push_back({format_time(row.commit.committed_at), short_commit(row.commit.id),
                             short_commit(row.output_commit.value_or(row.decided ? "no change" : "pending")),
                             store::credit_line(row.commit.author, row.commit.merger),
                             excerpt(row.commit.subject, 0, 72), changes_of(row)});
  return listing;
}

Listing list_drift(const store::Snapshot& snapshot, const HistoryFilter& filter) {
  const store::HistoryQuery& query = filter.query;
  const std::vector<store::StoredDrift> rows = snapshot.drift({.kind = filter.drift_kind,
                                                               .open = filter.open,
                                                               .requests = query.requests,
                                                               .since = query.since,
                                                               .until = query.until,
                                                               .limit = query.limit});
  Listing listing{.table = {{"OPENED", "CLOSED", "KIND", "REQUEST", "SUBJECT", "DETAIL"}}};
  for (const store::StoredDrift& row : rows) listing.items.push_back(store::as_json(row));
  for (const auto& [sequence, drift, opened_at, closed_at] : std::views::reverse(rows))
    listing.table.push_back({format_time(opened_at), closed_at ? format_time(*closed_at) : "open",
                             std::string(store::to_string(drift.kind)),
                             drift.request ? drift.request->namespace_ + "/" + drift.request->name : "none",
                             drift.subject, drift.detail});
  return listing;
}

constexpr std::array kTopics{
    Topic{"decommissions", list_decommissions,
          "time namespace kind name uid type previousStage stage evidence leftBehind extendedTo recordedAt requestedBy "
          "reason sourceCommit author authorEmail subject outputCommit stackId stackUrl retentionClass merger "
          "releasedIn releasedBy"},
    Topic{"commits", list_commits,
          "committedAt seenAt commit author subject added changed removed policyChanged forced decided outputCommit "
          "signer unverified merger dropped"},
    Topic{"drift", list_drift, "openedAt closedAt kind request subject detail"},
    Topic{"ladders", list_ladders,
          "time namespace name rung branch previousRevision revision sourceRung sourceRevision previousDrift drift "
          "reason message"},
};

}  // namespace

std::span<const Topic> history_topics() { return kTopics; }

}  // namespace stackvend
