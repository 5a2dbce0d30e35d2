#include <unordered_map>

#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

// What a merge may have to hold. libgit2 flattens both trees, and a few small ones can repeat each other without end.
class Scales {
 public:
  static constexpr double kBytesOfAnEntry = 2048;
  static constexpr double kAllowance = 256 << 20;

  explicit Scales(const Repository& repository) : repository_(repository) {}

  double weigh(const Id& tree, int depth = 0) {
    constexpr int kDeepest = 128;
    if (depth > kDeepest) return std::numeric_limits<double>::infinity();
    if (const auto known = weights_.find(tree); known != weights_.end()) return known->second;
    double weight = 0;
    for (const TreeEntry& entry : repository_.list(tree)) {
      weight += kBytesOfAnEntry;
      if (entry.mode == Mode::Directory)
        weight += weigh(entry.id, depth + 1);
      else if (entry.mode != Mode::Submodule)
        weight += static_cast<double>(repository_.size(entry.id));
    }
    return weights_[tree] = weight;
  }

 private:
  const Repository& repository_;
  std::unordered_map<Id, double> weights_;
};

}  // namespace

Merge Repository::merge(const Id& ours, const Id& theirs) {
  Scales scales(*this);
  if (!(scales.weigh(commit(theirs).tree) <= 2 * scales.weigh(commit(ours).tree) + Scales::kAllowance)) return {};
  git_repository* repository = state_->for_writing();
  const CommitPtr one = find_commit(repository, ours), other = find_commit(repository, theirs);
  const auto index =
      acquire<git_index_free>("merge two commits", git_merge_commits, repository, one.get(), other.get(), nullptr);
  Merge merged;
  for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
    const git_index_entry* entry = git_index_get_byindex(index.get(), i);
    if (git_index_entry_is_conflict(entry) != 0 && (merged.conflicts.empty() || merged.conflicts.back() != entry->path))
      merged.conflicts.emplace_back(entry->path);
  }
  if (!merged.conflicts.empty()) return merged;
  git_oid tree{};
  check(git_index_write_tree_to(&tree, index.get(), repository), "write a merged tree");
  return {to_hex(tree)};
}

}  // namespace stackvend::git
