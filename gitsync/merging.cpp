#include <array>
#include <unordered_map>

#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

// What a merge may have to hold. libgit2 flattens both trees, and a few small ones can repeat each other without end.
class Scales {
 public:
  static constexpr double kBytesOfAnEntry = 2048;
  static constexpr double kAllowance = 256 << 20;

  explicit Scales(Repository& repository) : repository_(repository), weights_(repository.state().weights) {
    constexpr std::size_t kMostKept = 200'000;
    if (weights_.size() > kMostKept) weights_.clear();
  }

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
  std::unordered_map<Id, double>& weights_;
};

using Sides = std::array<git_oid, 3>;  // the base, ours and theirs

bool is_same(const git_tree_entry* one, const git_tree_entry* other) {
  if (one == nullptr || other == nullptr) return one == other;
  return git_tree_entry_filemode(one) == git_tree_entry_filemode(other) &&
         git_oid_equal(git_tree_entry_id(one), git_tree_entry_id(other)) != 0;
}

// The merge of trees in which both sides have touched only directories that both have kept. It reads no others. Empty
// in any other case.
std::optional<git_oid> merge_disjoint(git_repository* repository, const Sides& sides) {
  const TreePtr base = find_tree(repository, sides[0]), ours = find_tree(repository, sides[1]),
                theirs = find_tree(repository, sides[2]);
  std::set<std::string> edited;
  for (const auto& [one, other] : {std::pair(base.get(), theirs.get()), std::pair(theirs.get(), base.get())})
    for (std::size_t i = 0; i < git_tree_entrycount(one); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(one, i);
      if (!is_same(entry, git_tree_entry_byname(other, git_tree_entry_name(entry))))
        edited.insert(git_tree_entry_name(entry));
    }

  const auto merged = acquire<git_treebuilder_free>("start a tree", git_treebuilder_new, repository, ours.get());
  for (const std::string& name : edited) {
    const git_tree_entry* was = git_tree_entry_byname(base.get(), name.c_str());
    const git_tree_entry* our = git_tree_entry_byname(ours.get(), name.c_str());
    const git_tree_entry* their = git_tree_entry_byname(theirs.get(), name.c_str());
    std::optional<git_oid> id = their != nullptr ? std::optional(*git_tree_entry_id(their)) : std::nullopt;
    if (!is_same(was, our)) {
      if (!is_tree(was) || !is_tree(our) || !is_tree(their)) return std::nullopt;
      id = merge_disjoint(repository, {*git_tree_entry_id(was), *git_tree_entry_id(our), *git_tree_entry_id(their)});
      if (!id) return std::nullopt;
    }
    const int code =
        id ? git_treebuilder_insert(nullptr, merged.get(), name.c_str(), &*id, git_tree_entry_filemode(their))
           : git_treebuilder_remove(merged.get(), name.c_str());
    if (code < 0) return std::nullopt;
  }
  git_oid tree{};
  if (git_treebuilder_entrycount(merged.get()) == 0) return std::nullopt;
  check(git_treebuilder_write(&tree, merged.get()), "write a merged tree");
  return tree;
}

// Empty unless there is just one.
CommitPtr only_base(git_repository* repository, const git_commit* one, const git_commit* other) {
  git_oidarray bases{};
  const Owned<git_oidarray, git_oidarray_dispose> release(&bases);
  if (git_merge_bases(&bases, repository, git_commit_id(one), git_commit_id(other)) < 0 || bases.count != 1)
    return nullptr;
  return find_commit(repository, to_hex(bases.ids[0]));
}

}  // namespace

Merge Repository::merge(const Id& ours, const Id& theirs) {
  Scales scales(*this);
  if (!(scales.weigh(commit(theirs).tree) <= 2 * scales.weigh(commit(ours).tree) + Scales::kAllowance)) return {};
  git_repository* repository = state_->for_writing();
  const CommitPtr one = find_commit(repository, ours), other = find_commit(repository, theirs);
  if (const CommitPtr base = only_base(repository, one.get(), other.get()))
    if (const auto tree = merge_disjoint(repository, {*git_commit_tree_id(base.get()), *git_commit_tree_id(one.get()),
                                                      *git_commit_tree_id(other.get())}))
      return {to_hex(*tree)};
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
