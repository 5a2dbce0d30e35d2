#pragma once

#include <set>
#include <string_view>

#include "daemon/sync/state_directory.hpp"
#include "gitsync/repository.hpp"
#include "store/store.hpp"

namespace stackvend {

// Under it, the clone remembers the last head of each output branch.
inline constexpr const char* kAcceptedRefs = "refs/accepted/";

// Opens the clone and the database, and replaces one that is damaged. Git has all that a pass needs.
class Recovery {
 public:
  enum class Part { Clone, Database };

  explicit Recovery(const StateDirectory& state) : state_(state) {}

  store::Store open_store();
  git::Repository open_clone();

  // Has the part replaced when it is next opened. Not if it is new and has never worked, as another would fare no
  // better.
  void report(Part part, std::string_view problem);
  void note_good_cycle() { unproven_.clear(); }
  bool needs_reopening() const { return needs_reopening_; }

 private:
  std::filesystem::path marker(Part part) const;
  void set_database_aside();
  void discard_clone();

  const StateDirectory& state_;
  std::set<Part> unproven_;
  bool needs_reopening_ = false;
};

}  // namespace stackvend
