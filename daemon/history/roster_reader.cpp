#include "daemon/history/roster_reader.hpp"

#include "daemon/git/commit_message.hpp"
#include "daemon/git/output_branch.hpp"
#include "daemon/git/record_edits.hpp"
#include "daemon/git/trees.hpp"
#include "render/base/jobs.hpp"
#include "render/engine/incremental/stored_records.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {
namespace {

// Hands the record to `use`. False if it is damaged, or its spec is not one of its kind.
bool with_record(const git::Repository& clone, const std::string& path, const git::Id& blob,
                 const std::function<void(const Record&)>& use) {
  const auto record = load_record(CommitTree(clone, std::nullopt), path, {.id = blob});
  return !record->damaged && !defect_in([&] { use(*record); });
}

// Several source commits can arrive between two passes. The one that counts is the first of them to ask for a grant.
void credit_sources(const git::Repository& clone, const git::Commit& output, const std::optional<git::Commit>& previous,
                    const Record& record, std::map<Grant, roster::Origin>& origins) {
  const git::Id head = output.trailers.at(kSourceTrailer);
  const std::optional<Binding> binding = read_binding(CommitTree(clone, output.tree));
  if (!previous || !binding || !clone.has_commit(head)) return;
  const git::Id& decided = previous->trailers.at(kSourceTrailer);
  std::set<Grant> open;
  for (const auto& [grant, origin] : origins) open.insert(grant);
  clone.walk(head, [&](const git::Commit& commit) {
    if (commit.id == decided) return false;
    if (commit.id == head) return true;
    const std::vector<Grant> asked =
        roster::grants_asked(CommitTree(clone, commit.tree), record, {binding->api_group, binding->default_namespace});
    std::erase_if(open, [&](const Grant& grant) { return std::ranges::count(asked, grant) == 0; });
    for (const Grant& grant : open) origins.at(grant).commit = commit.id;
    return !open.empty();
  });
}

std::vector<Grant> untraced(const roster::Claim& claim) {
  std::vector<Grant> grants;
  for (const StandingGrant& each : claim.grants)
    if (!claim.origins.contains(each.grant)) grants.push_back(each.grant);
  return grants;
}

// Gives an origin to each grant that this commit's edit of the claim's record brought.
void trace_edit(const git::Repository& clone, const git::Commit& output, const std::optional<git::Commit>& previous,
                const RecordEdit& edit, roster::Claim& claim) {
  std::set<Grant> earlier;
  // A damaged record proves nothing, so the search goes on past it.
  if (edit.before && !with_record(clone, edit.path, *edit.before, [&](const Record& record) {
        if (!record.decommission.removed() || !roster::claim_of(record).grants.empty())
          earlier = roster::grants_mentioned(record);
      }))
    return;
  std::map<Grant, roster::Origin> origins;
  for (const Grant& grant : untraced(claim))
    if (!earlier.contains(grant)) origins[grant] = {"", output.trailers.at(kSourceTrailer), output.author.time};
  if (!origins.empty() && edit.after)
    with_record(clone, edit.path, *edit.after, [&](const Record& record) {
      for (auto& [grant, origin] : origins) origin.file = record.path;
      credit_sources(clone, output, previous, record, origins);
    });
  claim.origins.merge(origins);
}

// Our last commit at that time; none if nothing was published yet.
std::optional<git::Id> published_at(const git::Repository& clone, const git::Id& head, Time time) {
  std::optional<git::Id> found;
  clone.walk(head, [&](const git::Commit& commit) {
    if (commit.author.time <= time && is_ours(clone, commit)) found = commit.id;
    return !found;
  });
  return found;
}

}  // namespace

void RosterReader::follow(const git::Repository& clone, const git::Id& commit) {
  if (followed_ && !clone.has_commit(*followed_)) *this = {};
  for (const RecordEdit& edit : record_edits(clone, followed_, commit)) {
    stacks_.erase(edit.path);
    claims_.erase(edit.path);
    unreadable_.erase(edit.path);
    const bool is_stack = roster::is_of_stack(edit.path);
    if (!edit.after || (!is_stack && !roster::is_of_access_claim(edit.path))) continue;
    const auto keep = [&](const Record& record) {
      if (is_stack)
        stacks_.emplace(edit.path, roster::stack_of(record));
      else
        claims_.emplace(edit.path, roster::claim_of(record));
    };
    if (!with_record(clone, edit.path, *edit.after, keep)) unreadable_.insert(edit.path);
  }
  followed_ = commit;
}

// Goes back through the branch until each grant's first record is found.
void RosterReader::trace_origins(const git::Repository& clone, const git::Id& commit) {
  std::set<std::string> open;
  for (const auto& [path, claim] : claims_)
    if (!untraced(claim).empty()) open.insert(path);
  for (std::optional<git::Commit> output = clone.commit(commit); output && !open.empty();) {
    const std::optional<git::Commit> previous = output->parent ? last_of_ours(clone, *output->parent) : std::nullopt;
    for (const RecordEdit& edit :
         record_edits(clone, previous ? std::optional(previous->id) : std::nullopt, output->id)) {
      if (!open.contains(edit.path)) continue;
      trace_edit(clone, *output, previous, edit, claims_.at(edit.path));
      if (untraced(claims_.at(edit.path)).empty()) open.erase(edit.path);
    }
    output = previous;
  }
}

std::vector<roster::Stack> RosterReader::stacks(const git::Repository& clone, const git::Id& commit) {
  follow(clone, commit);
  std::vector<roster::Stack> stacks;
  for (const auto& [path, stack] : stacks_)
    if (stack.stage != Stage::Deleted && stack.stage != Stage::Orphaned) stacks.push_back(stack);
  std::ranges::sort(stacks, {},
                    [](const roster::Stack& stack) { return std::tie(stack.id.name, stack.id.namespace_); });
  return stacks;
}

std::vector<roster::Claim> RosterReader::claims(const git::Repository& clone, const git::Id& head,
                                                const std::optional<Time>& at) {
  const std::optional<git::Id> commit = at ? published_at(clone, head, *at) : head;
  if (!commit) return {};
  // An origin that is known may lie after an earlier commit.
  if (followed_ && clone.has_commit(*followed_) && !clone.contains(*commit, *followed_)) *this = {};
  follow(clone, *commit);
  trace_origins(clone, *commit);
  std::vector<roster::Claim> claims;
  for (const auto& [path, claim] : claims_) {
    const auto stack = stacks_.find(record_path({std::string(kStackKind), claim.id.namespace_, claim.stack}));
    if (stack == stacks_.end() || stack->second.stage != Stage::Deleted) claims.push_back(claim);
  }
  return claims;
}

}  // namespace stackvend
