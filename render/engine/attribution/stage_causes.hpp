#pragma once

#include <map>
#include <memory>

#include "render/engine/pass.hpp"

// A pass sees only the newest commit, and the ledger notes that. Who caused a stage is found by looking back from it.
namespace stackvend {

class SourceLog {
 public:
  virtual ~SourceLog() = default;
  virtual std::optional<std::string> parent_of(const std::string& commit) const = 0;  // the first
  // The commits that a merge brought in, newest first.
  virtual std::vector<std::string> merged_by(const std::string& commit) const = 0;
  virtual std::unique_ptr<Tree> tree_of(const std::string& commit) const = 0;
};

struct StageCause {
  std::string commit;       // on the source branch; empty if no commit explains the stage
  std::string written_in;   // that commit, or the one that it merged which made the edit
  std::string released_in;  // the commit that lifted a hold on the removal, if there was one
};

// One request's step to another stage, as an output commit has it.
struct StageEntry {
  const Decommission& before;
  const Record& record;
  std::string head;           // the source commit that the pass saw
  const Tree& output_before;  // with an ID that tells it from others
  Time time;
};

class StageCauses {
 public:
  // The log, the settings and the cache must outlive it.
  StageCauses(const SourceLog& log, const RenderSettings& settings, Cache& cache, std::stop_token stop = {})
      : log_(log), settings_(settings), cache_(cache), stop_(std::move(stop)) {}

  StageCause of(const StageEntry& entry);

 private:
  using Test = std::function<bool(const SourceChanges&)>;

  const SourceChanges& changes_in(const std::string& commit);
  // The newest commit that passes the test, from `head` back to just after `since`.
  StageCause find(const std::string& head, const std::string& since, const Test& test);
  StageCause find_removal(const StageEntry& entry);
  std::string find_release(const StageEntry& entry, const std::string& removal);
  const std::set<Identity>& held_at(const std::string& commit, const StageEntry& entry);

  const SourceLog& log_;
  const RenderSettings& settings_;
  Cache& cache_;
  std::stop_token stop_;
  std::map<std::string, SourceChanges> changes_;
  std::map<std::pair<std::string, std::string>, std::set<Identity>> held_;  // by output tree and source commit
};

}  // namespace stackvend
