#pragma once

#include "gitsync/repository.hpp"
#include "render/engine/attribution/stage_causes.hpp"
#include "store/records.hpp"

namespace stackvend {

class ClonedLog : public SourceLog {
 public:
  // The clone must outlive it.
  explicit ClonedLog(const git::Repository& clone) : clone_(clone) {}

  std::optional<std::string> parent_of(const std::string& commit) const override;
  std::vector<std::string> merged_by(const std::string& commit) const override;
  std::unique_ptr<Tree> tree_of(const std::string& commit) const override;

  // A merge is credited to the author of `written_in`, or else to the authors of all that it brought in.
  store::Attribution attribute(const git::Id& commit, const git::Id& written_in = "") const;

 private:
  const git::Repository& clone_;
};

}  // namespace stackvend
