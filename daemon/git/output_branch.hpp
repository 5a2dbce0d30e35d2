#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gitsync/repository.hpp"
#include "render/base/diagnostic.hpp"
#include "render/base/tree.hpp"
#include "store/records.hpp"

namespace stackvend {

// Where the output branch stands, and what the next commit builds on.
struct OutputBranch {
  std::optional<git::Id> remote;  // its head there, which a push must find unchanged
  // What a new commit goes on top of: the remote's head, or the remembered one if the branch was deleted or rewound.
  std::optional<git::Commit> parent;
  std::optional<git::Commit> published;  // our last commit among the parent's first parents
  // What a pass starts from: `published`, or a commit of ours that a rewrite dropped.
  std::optional<git::Commit> base;
  std::vector<store::Drift> drift;
  std::vector<git::Id> foreign_edits;

  std::optional<git::Id> base_tree() const;
  // The source commit that `base` was rendered from.
  std::optional<git::Id> source() const;
  // It takes a commit of this version, so that the next start needs no consent.
  bool rolls_back() const;
  bool needs_restoring() const { return parent && parent->id != remote; }
};

// What the operator has allowed, for one start.
struct Consents {
  bool adopt = false;     // to take over our folders from a branch without a commit of ours
  bool rollback = false;  // to write over a newer version
};

// `remembered` is the head that this clone last accepted. Throws if the branch is not ours to write.
OutputBranch locate_output(const git::Repository& clone, const std::optional<git::Id>& remote,
                           const std::optional<git::Id>& remembered, Consents consents);

// Throws if a newer version wrote this commit of ours.
void refuse_newer(const std::optional<git::Commit>& commit);

// The one foreign edit that is kept: that of a record which the pass found to be faulty, as nothing else can mend it.
Changes mended_records(const git::Repository& clone, const OutputBranch& branch, const Diagnostics& diagnostics);

// The tree to commit: the parent's, with our two folders as they are in `changed`, or in the base if nothing has
// changed. Empty when no commit is needed.
std::optional<git::Id> next_tree(git::Repository& clone, const OutputBranch& branch,
                                 const std::optional<git::Id>& changed);

// The newest commit of ours among `head` and its first parents.
std::optional<git::Commit> last_of_ours(const git::Repository& repository, const git::Id& head);

}  // namespace stackvend
