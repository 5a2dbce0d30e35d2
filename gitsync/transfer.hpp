#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gitsync/remote.hpp"
#include "gitsync/repository.hpp"

namespace stackvend::git {

// By branch name. A branch that the remote lacks has no entry.
using Heads = std::map<std::string, Id>;

inline std::optional<Id> head_of(const Heads& heads, const std::string& branch) {
  const auto found = heads.find(branch);
  return found != heads.end() ? std::optional(found->second) : std::nullopt;
}

// Brings these branches into the clone as they were in one answer of the remote. Throws Failure: a remote that
// cannot be read never looks like a missing branch. A name that ends in a slash stands for every branch under it, and
// one that starts with refs/ for itself.
Heads fetch(Repository& clone, const Remote& remote, const std::vector<std::string>& branches, const Limits& limits);

enum class Access { Fetch, Push };
// Begins a fetch or a push, and hangs up before anything is sent. Throws Failure.
void knock(Repository& clone, const Remote& remote, Access access, const Limits& limits);

struct Update {
  std::string branch;
  std::optional<Id> expected;  // where the branch must be; empty if it must not exist
  Id commit;                   // must descend from `expected`
};

struct PushResult {
  enum class Outcome {
    Done,
    Moved,     // the branch was not where it was expected
    Rejected,  // by a hook or a protection rule, or because it moved during the push
  };
  Outcome outcome = Outcome::Done;
  std::string reason;  // the remote's, for Rejected
};

// Compare-and-swap, never forced. After a Failure the push may or may not have landed.
PushResult push(Repository& clone, const Remote& remote, const Update& update, const Limits& limits);

}  // namespace stackvend::git
