#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "daemon/cli/command.hpp"
#include "daemon/git/trees.hpp"
#include "render/engine/pass.hpp"

namespace stackvend {

Flag against_flag(bool required);

struct Published {
  git::Repository repository;
  git::Id commit;  // our last
};

// What --against names in DIR's repository. Throws UsageError if that is no output branch.
Published open_published(const Arguments& arguments);

// --against, --allow-unpublished, --rollback, --api-group and --default-namespace.
Flags proposal_flags(bool needs_ref);

// A working tree under review, and the output branch that --against names, if any.
class Proposal {
 public:
  // Throws UsageError if the directory or the ref is not what it should be.
  explicit Proposal(const Arguments& arguments);
  Proposal(const Proposal&) = delete;
  Proposal& operator=(const Proposal&) = delete;

  PassInput pass_input(const Observation& observed, Time now) const;

  const Tree& source() const { return source_; }
  // The tree that the output was rendered from; null if the repository lacks it, as a shallow clone may.
  const Tree* published_source() const { return published_source_ ? &*published_source_ : nullptr; }
  // Both are empty when nothing is published.
  const std::string& output_commit() const { return output_commit_; }
  const std::string& source_commit() const { return source_commit_; }
  // From the top of the Git work tree to the source: empty, or ending in a slash.
  const std::string& prefix() const { return prefix_; }

 private:
  void open_output(const Arguments& arguments);
  void open_published_source(const git::Commit& output);
  void adopt_settings(Arguments arguments);

  std::filesystem::path directory_;
  WorkingTree source_;
  std::string prefix_;
  std::optional<git::Repository> repository_;
  std::optional<CommitTree> output_;
  std::optional<CommitTree> published_source_;
  std::string output_commit_;
  std::string source_commit_;
  RenderSettings settings_;
};

// Throws if a pass decided nothing.
void raise_if_stopped(const std::optional<Stop>& stop);

}  // namespace stackvend
