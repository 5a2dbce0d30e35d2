#include "daemon/git/output_branch.hpp"

#include "daemon/git/branch_drift.hpp"
#include "daemon/git/commit_message.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/version.hpp"
#include "render/base/vectors.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kMostEditsNamed = 20;

std::optional<git::Id> tree_of(const std::optional<git::Commit>& commit) {
  return commit ? std::optional(commit->tree) : std::nullopt;
}

bool same_folders(const git::Repository& clone, const std::optional<git::Id>& a, const std::optional<git::Id>& b) {
  return std::ranges::all_of(kOurFolders, [&](const std::string& name) {
    return (a ? clone.child(*a, name) : std::nullopt) == (b ? clone.child(*b, name) : std::nullopt);
  });
}

bool is_by_newer(const std::optional<git::Commit>& commit) {
  return commit && is_newer_than_ours(commit->trailers.at(kVersionTrailer));
}

// The remote no longer leads back to the last commit of ours that we saw.
void recover(const git::Repository& clone, OutputBranch& branch, const git::Id& remembered, const git::Commit& lost) {
  if (!branch.remote || clone.contains(lost.id, *branch.remote)) {
    branch.parent = clone.commit(remembered);
    branch.published = lost;
    branch.drift.push_back({store::DriftKind::Branch, lost.id,
                            branch.remote ? "The output branch was rewound" : "The output branch was deleted"});
  } else if (branch.published && same_folders(clone, branch.published->tree, lost.tree)) {
    return;  // a rewrite that kept the content, such as a squash
  } else {
    const ForeignEdit rewrite{*branch.remote, "The output branch was rewritten without our last commit", lost.tree,
                              tree_of(branch.parent)};
    append(branch.drift, drift_of(clone, rewrite, lost.tree));
  }
  branch.base = lost;
}

void find_foreign_edits(const git::Repository& clone, OutputBranch& branch) {
  if (!branch.parent || same_folders(clone, branch.parent->tree, branch.base_tree())) return;
  clone.walk(branch.parent->id, [&](const git::Commit& commit) {
    if (is_ours(clone, commit)) return false;
    const auto before = commit.parent ? std::optional(clone.commit(*commit.parent).tree) : std::nullopt;
    if (same_folders(clone, commit.tree, before)) return true;
    branch.foreign_edits.push_back(commit.id);
    const ForeignEdit edit{commit.id, commit.author.name + " edited manifests/ or ledger/: " + commit.subject, before,
                           commit.tree};
    if (std::ranges::find(branch.drift, commit.id, &store::Drift::subject) == branch.drift.end())
      append(branch.drift, drift_of(clone, edit, branch.base_tree()));
    return branch.foreign_edits.size() < kMostEditsNamed;
  });
}

}  // namespace

void refuse_newer(const std::optional<git::Commit>& commit) {
  if (!is_by_newer(commit)) return;
  throw std::runtime_error(
      std::format("output commit {} was made by a newer stackvend than this one ({}); upgrade it, or pass --rollback "
                  "to go back to this version",
                  commit->id.substr(0, 12), version()));
}

std::optional<git::Commit> last_of_ours(const git::Repository& repository, const git::Id& head) {
  std::optional<git::Commit> found;
  repository.walk(head, [&](const git::Commit& commit) {
    if (is_ours(repository, commit)) found = commit;
    return !found;
  });
  return found;
}

OutputBranch locate_output(const git::Repository& clone, const std::optional<git::Id>& remote,
                           const std::optional<git::Id>& remembered, Consents consents) {
  OutputBranch branch{.remote = remote};
  if (remote) {
    branch.parent = clone.commit(*remote);
    branch.published = branch.base = last_of_ours(clone, *remote);
  }
  if (!consents.rollback) refuse_newer(branch.published);
  if (const auto known = remembered ? last_of_ours(clone, *remembered) : std::nullopt) {
    if (!branch.published || !clone.contains(branch.published->id, known->id)) {
      if (!consents.rollback) refuse_newer(known);
      recover(clone, branch, *remembered, *known);
    }
  }
  if (!branch.base && !same_folders(clone, tree_of(branch.parent), std::nullopt)) {
    // Starting from nothing would withdraw whatever is there.
    if (!consents.adopt)
      throw UsageError(
          "the output branch has manifests/ or ledger/ but no commit by stackvend; name another "
          "--output-branch, or pass --rebind once to take these folders over");
    branch.base = branch.parent;
  }
  find_foreign_edits(clone, branch);
  return branch;
}

std::optional<git::Id> OutputBranch::base_tree() const { return tree_of(base); }

std::optional<git::Id> OutputBranch::source() const {
  return base && base->trailers.contains(kSourceTrailer) ? std::optional(base->trailers.at(kSourceTrailer))
                                                         : std::nullopt;
}

bool OutputBranch::rolls_back() const { return is_by_newer(published); }

Changes mended_records(const git::Repository& clone, const OutputBranch& branch, const Diagnostics& diagnostics) {
  Changes mended;
  if (branch.foreign_edits.empty()) return mended;
  const CommitTree ours(clone, branch.base_tree()), theirs(clone, branch.parent->tree);
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string& path = diagnostic.where.file;
    if (!path.starts_with("ledger/") || (diagnostic.code != "DamagedRecord" && diagnostic.code != "InternalError"))
      continue;
    const std::optional<Entry> was = ours.find(path), is = theirs.find(path);
    if (was && was->type == EntryType::File && (!is || (is->type == EntryType::File && is->id != was->id)))
      mended[path] = is ? std::optional(theirs.read(*is)) : std::nullopt;
  }
  return mended;
}

std::optional<git::Id> next_tree(git::Repository& clone, const OutputBranch& branch,
                                 const std::optional<git::Id>& changed) {
  const auto base = branch.base_tree();
  const auto parent = tree_of(branch.parent);
  // A daemon with an empty state directory starts from `published`, so that has to be right too.
  if (!changed && !branch.rolls_back() && same_folders(clone, base, parent) &&
      same_folders(clone, base, tree_of(branch.published)))
    return std::nullopt;
  return clone.graft(parent, changed ? changed : base, kOurFolders);
}

}  // namespace stackvend
