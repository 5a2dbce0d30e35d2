#pragma once

#include "render/engine/attribution/stage_causes.hpp"
#include "tests/model/repository.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test::model {

// Keeps every commit of a history, and holds the one that each stage is credited to against the facts that it changed.
class AuthorReferee : private SourceLog {
 public:
  void commit(const Repository& repository, const FileMap& files);
  void watch_pass(const World& world, const MemoryTree& before);
  const std::set<std::string>& reached() const { return reached_; }

 private:
  struct Commit {
    Repository facts;
    FileMap files;
  };

  std::optional<std::string> parent_of(const std::string& commit) const override;
  std::vector<std::string> merged_by(const std::string& /*commit*/) const override { return {}; }
  std::unique_ptr<Tree> tree_of(const std::string& commit) const override;

  std::optional<std::size_t> culprit(std::size_t tenant, Stage from, Stage to) const;
  void judge(std::size_t tenant, const World& world, const MemoryTree& before, const RequestStatus& status);

  std::vector<Commit> commits_;
  std::map<Identity, Decommission> stages_;  // each with the number of the commit at which it was entered
  std::map<Identity, std::size_t> held_at_;
  Cache cache_;
  std::set<std::string> reached_;
};

}  // namespace stackvend::test::model
