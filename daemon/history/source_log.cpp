#include "daemon/history/source_log.hpp"

#include <algorithm>
#include <ranges>

#include "daemon/git/trees.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kMostMergedCommits = 100;

}  // namespace

std::optional<std::string> ClonedLog::parent_of(const std::string& commit) const {
  return clone_.commit(commit).parent;
}

std::vector<std::string> ClonedLog::merged_by(const std::string& commit) const {
  const git::Commit merge = clone_.commit(commit);
  std::vector<std::string> merged;
  if (!merge.parent || !merge.merged) return merged;
  const git::Id& mainline = *merge.parent;
  clone_.walk(*merge.merged, [&](const git::Commit& each) {
    if (clone_.contains(mainline, each.id)) return false;
    if (!each.merged) merged.push_back(each.id);
    return merged.size() < kMostMergedCommits;
  });
  return merged;
}

std::unique_ptr<Tree> ClonedLog::tree_of(const std::string& commit) const {
  return std::make_unique<CommitTree>(clone_, clone_.commit(commit).tree);
}

store::Attribution ClonedLog::attribute(const git::Id& commit, const git::Id& written_in) const {
  if (!clone_.has_commit(commit)) return {commit};
  const git::Commit found = clone_.commit(commit);
  store::Attribution credit{commit, found.author.name, found.author.email, found.subject};
  const std::vector<git::Id> merged =
      written_in.empty() || written_in == commit ? merged_by(commit) : std::vector{written_in};
  if (merged.empty()) {
    // A squash or a rebase leaves no other trace of who merged it.
    if (found.committer.name != found.author.name && found.committer.email != found.author.email)
      credit.merger = found.committer.name;
    return credit;
  }
  std::vector<std::string> authors;
  for (const git::Id& id : std::views::reverse(merged)) {
    const git::Signature author = clone_.commit(id).author;
    if (authors.empty()) credit.email = author.email;
    if (std::ranges::count(authors, author.name) == 0) authors.push_back(author.name);
  }
  credit.merger = std::exchange(credit.author, join(authors, ", "));
  return credit;
}

}  // namespace stackvend
