#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gitsync/repository.hpp"
#include "render/roster/roster.hpp"

namespace stackvend {

// Reads stacks and access from the output branch alone. Asked about a later commit, it reads only what has changed.
class RosterReader {
 public:
  // `commit` is one of ours. Sorted by slug, and without those whose removal has ended.
  std::vector<roster::Stack> stacks(const git::Repository& clone, const git::Id& commit);
  // As published then, or else in `head`. Without those of a stack that was deleted.
  std::vector<roster::Claim> claims(const git::Repository& clone, const git::Id& head, const std::optional<Time>& at);

  // The records that the last answer had to leave out.
  const std::set<std::string>& unreadable() const { return unreadable_; }

 private:
  void follow(const git::Repository& clone, const git::Id& commit);
  void trace_origins(const git::Repository& clone, const git::Id& commit);

  std::optional<git::Id> followed_;
  std::map<std::string, roster::Stack> stacks_;  // these three by the record's path
  std::map<std::string, roster::Claim> claims_;
  std::set<std::string> unreadable_;
};

}  // namespace stackvend
