#include "daemon/replies/pushes.hpp"

#include <format>
#include <set>

#include "daemon/git/trees.hpp"
#include "daemon/history/pass_products.hpp"
#include "daemon/replies/forge.hpp"
#include "daemon/support/clock.hpp"
#include "render/base/text.hpp"
#include "render/base/vectors.hpp"
#include "store/documents.hpp"

namespace stackvend::store {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RequestId, kind, namespace_, name)

}  // namespace stackvend::store

namespace stackvend::replies {
namespace {

using State = CommitStatus::State;

constexpr const char* kPushesBookmark = "pushes";
constexpr std::size_t kMostPushes = 100;

// One head of the source branch, with what changed since the one before.
struct Push {
  std::string commit;
  std::vector<store::RequestId> requests;
  std::set<std::string> folders;  // where a fault that names no request would be this push's
  std::string mistake;            // an error that refuses nothing, such as Delete without its authorization
  State state = State::Pending;   // these two as last queued
  std::string description;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Push, commit, requests, folders, mistake, state, description)

struct Pushes {
  std::vector<Push> open;   // the head comes last
  std::int64_t phases = 0;  // how far these two histories had got when the head was last looked at
  std::int64_t outputs = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Pushes, open, phases, outputs)

std::string in_brief(const store::RequestId& id) { return std::format("{}/{} ({})", id.namespace_, id.name, id.kind); }

std::set<std::string> changed_folders(const Tree& before, const Tree& after) {
  const auto folders_of = [](const Tree& tree) {
    std::map<std::string, std::string> ids{{"platform", tree.find("platform").value_or(Entry()).id}};
    if (const auto enabled = tree.find("enabled"); enabled && enabled->type == EntryType::Directory)
      for (const Entry& entry : tree.list(*enabled)) ids["enabled/" + entry.name] = entry.id;
    return ids;
  };
  std::map<std::string, std::string> earlier = folders_of(before);
  std::set<std::string> changed;
  for (const auto& [path, id] : folders_of(after))
    if (earlier[path] != id) changed.insert(path);
  return changed;
}

// An edit of the policy touches the requests that it renders anew, refuses or makes wait.
std::vector<store::RequestId> reached_by_policy(const store::Snapshot& snapshot, const Pushes& known) {
  std::vector<store::RequestId> reached;
  for (const store::OutputCommit& output : snapshot.policy_carriers(known.outputs))
    for (const store::OutputChange& change : output.changes) reached.push_back(change.request);
  for (const store::RequestPhase& change : snapshot.phase_changes(known.phases))
    if (change.phase == "Refused" || change.reason == kFrozen || change.reason == kRolloutPending)
      reached.push_back(change.request);
  return reached;
}

std::string first_mistake(const store::Snapshot& snapshot, const std::vector<store::RequestId>& requests) {
  for (const store::RequestId& id : requests) {
    const std::optional<store::StoredRequest> stored = snapshot.request(id);
    if (!stored || stored->row.phase == "Refused" || stored->row.reason == "RemovalHeld") continue;
    for (const Json& each : value_at(store::as_json(*stored), "/diagnostics"))
      if (const Diagnostic diagnostic = diagnostic_in(each); diagnostic.severity == Severity::Error)
        return std::format("{}: {}", in_brief(id), diagnostic.code);
  }
  return "";
}

Push push_of(const git::Id& head, const store::Snapshot& snapshot, const Pushes& known, const SyncSettings& settings,
             Cache& cache) {
  const git::Repository clone = git::Repository::open_read_only(settings.state / "clone.git");
  const git::Commit commit = clone.commit(head);
  const bool follows = !known.open.empty() && clone.has_commit(known.open.back().commit);
  const std::optional<git::Id> previous = follows ? known.open.back().commit : commit.parent;
  const CommitTree before(clone, previous ? std::optional(clone.commit(*previous).tree) : std::nullopt),
      after(clone, commit.tree);
  const SourceChanges changes = compare_sources(&before, after, settings.render, &cache);
  Push push{.commit = head, .folders = changed_folders(before, after)};
  for (const auto* ids : {&changes.added, &changes.changed, &changes.removed}) append(push.requests, stored_ids(*ids));
  if (changes.policy && follows) append(push.requests, reached_by_policy(snapshot, known));
  sort_unique(push.requests);
  push.mistake = first_mistake(snapshot, push.requests);
  return push;
}

std::string fault_in_files(const Push& push, const store::Summary& summary) {
  for (const std::string& text : summary.diagnostics) {
    const Diagnostic found = diagnostic_in(Json::parse(text));
    const auto holds_it = [&](const std::string& folder) { return (found.where.file + "/").starts_with(folder + "/"); };
    if (found.code == kUnverifiedCommit) return std::format("Held ({}): {}", found.code, found.message);
    if (found.severity == Severity::Error && std::ranges::any_of(push.folders, holds_it))
      return std::format("{}: {}", to_string(found.where), found.code);
  }
  return "";
}

// A refusal that comes after a later push is that one's, so only the head fails for it.
std::pair<State, std::string> judge_push(const Push& push, bool is_head, const store::Snapshot& snapshot,
                                         const store::Summary& summary) {
  if (const std::string fault = is_head ? fault_in_files(push, summary) : ""; !fault.empty())
    return {State::Failure, fault};
  bool waits = false;
  for (const auto& [id, phase, reason, message, previous] : snapshot.phases_of(push.requests)) {
    const bool is_held = reason == "RemovalHeld";
    if (phase == "Degraded" || (is_head && (is_held || phase == "Refused")))
      return {State::Failure, std::format("{} is {}: {}", in_brief(id), is_held ? "held" : lower_case(phase), reason)};
    waits = waits || (phase != "Ready" && phase != "Removed");
  }
  if (!push.mistake.empty()) return {State::Failure, push.mistake};
  if (push.requests.empty()) return {State::Success, "No request changed"};
  // It names no progress, as GitLab cannot edit a pending status and GitHub counts each edit.
  const std::string all = in_brief(push.requests.front()) +
                          (push.requests.size() > 1 ? std::format(" and {} more", push.requests.size() - 1) : "");
  return waits && push.state != State::Success ? std::pair(State::Pending, "Waiting for " + all)
                                               : std::pair(State::Success, "Done: " + all);
}

}  // namespace

bool follow_pushes(store::Store& store, const SyncSettings& settings, Cache& cache) {
  const store::Snapshot snapshot = store.read(store::Reader::Daemon);
  const store::Summary summary = snapshot.summary();
  if (summary.source_commit.empty()) return false;
  const std::string stored = snapshot.bookmark(kPushesBookmark).value_or("{}");
  Pushes pushes = Json::parse(stored);
  std::vector<Push>& open = pushes.open;
  if (open.empty() || open.back().commit != summary.source_commit) {
    Push head = push_of(summary.source_commit, snapshot, pushes, settings, cache);
    std::erase_if(open, [&](const Push& each) { return each.state != State::Pending || each.commit == head.commit; });
    if (open.size() >= kMostPushes) open.erase(open.begin());
    open.push_back(std::move(head));
  }
  std::vector<store::Message> messages;
  for (Push& push : open) {
    auto judged = judge_push(push, &push == &open.back(), snapshot, summary);
    if (judged == std::pair(push.state, push.description)) continue;
    std::tie(push.state, push.description) = std::move(judged);
    messages.push_back(
        message_of(CommitStatus{push.commit, summary.source_branch, "stackvend" + shard_suffix(settings), push.state,
                                push.description, settings.replies.link("commits/" + push.commit)}));
  }
  std::erase_if(open,
                [&](const Push& each) { return each.state != State::Pending && each.commit != summary.source_commit; });
  const store::NewsPosition reached = snapshot.news_position();
  pushes.phases = reached.phases;
  pushes.outputs = reached.outputs;
  if (const std::string text = store::to_text(pushes); text != stored)
    store.save_bookmark(kPushesBookmark, text, messages, wall_clock());
  return !messages.empty();
}

}  // namespace stackvend::replies
