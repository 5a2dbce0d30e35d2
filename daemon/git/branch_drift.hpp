#pragma once

#include "gitsync/repository.hpp"
#include "store/records.hpp"

namespace stackvend {

// What someone else did to the output branch.
struct ForeignEdit {
  git::Id commit;
  std::string what;
  std::optional<git::Id> before;  // trees
  std::optional<git::Id> after;
};

// One entry for each request whose files differ, and one for the other files. Each names its files. The first has
// the commit alone as its subject. `ours` is the tree that says whose a file is.
std::vector<store::Drift> drift_of(const git::Repository& clone, const ForeignEdit& edit,
                                   const std::optional<git::Id>& ours);

}  // namespace stackvend
