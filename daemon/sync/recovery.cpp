#include "daemon/sync/recovery.hpp"

#include <format>
#include <fstream>

#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"
#include "store/failure.hpp"

namespace stackvend {

namespace fs = std::filesystem;

constexpr const char* kDamagedClone = "damaged-clone.git";

store::Store Recovery::open_store() {
  const fs::path file = state_.path() / store::file_name;
  try {
    if (!fs::exists(marker(Part::Database))) return store::Store(file);
  } catch (const store::Damage& damage) {
    log::error("the database is damaged", {{"error", damage.what()}});
  }
  set_database_aside();
  return store::Store(file);
}

git::Repository Recovery::open_clone() {
  const fs::path directory = state_.path() / "clone.git";
  try {
    if (!fs::exists(marker(Part::Clone))) return git::Repository::open_clone(directory);
  } catch (const git::Damage& damage) {
    log::error("the clone is damaged", {{"error", damage.what()}});
  }
  discard_clone();
  git::Repository clone = git::Repository::open_clone(directory);
  try {
    clone.rescue(state_.path() / kDamagedClone, kAcceptedRefs);
  } catch (const git::Failure& failure) {
    log::warning("the last output cannot be taken over from the old clone", {{"error", failure.what()}});
  }
  return clone;
}

void Recovery::report(Part part, std::string_view problem) {
  if (unproven_.contains(part)) return;
  log::error(part == Part::Clone ? "the clone is damaged" : "the database is damaged",
             {{"error", std::string(problem)}});
  needs_reopening_ = std::ofstream(marker(part)).good();
}

fs::path Recovery::marker(Part part) const {
  return state_.path() / (part == Part::Clone ? "replace-clone" : "replace-database");
}

void Recovery::set_database_aside() {
  const std::string stem = std::format("damaged-{:%Y%m%dT%H%M%SZ}", wall_clock());
  fs::path folder = state_.path() / stem;
  for (int number = 2; !fs::create_directory(folder); ++number)
    folder = state_.path() / std::format("{}-{}", stem, number);
  // The log goes first: one that was left behind would be replayed into the new database.
  for (const char* suffix : {"-wal", "-shm", ""}) {
    const std::string name = std::string(store::file_name) + suffix;
    if (fs::exists(state_.path() / name)) fs::rename(state_.path() / name, folder / name);
  }
  fs::remove(marker(Part::Database));
  unproven_.insert(Part::Database);
  log::warning("rebuilding the database from Git", {{"damaged_copy", folder.string()}});
}

// The last one is kept, as it may hold the only copy of an output branch that was lost at the same time.
void Recovery::discard_clone() {
  const fs::path clone = state_.path() / "clone.git";
  const fs::path kept = state_.path() / kDamagedClone;
  if (fs::exists(clone)) {
    fs::remove_all(kept);
    fs::rename(clone, kept);
  }
  fs::remove(marker(Part::Clone));
  unproven_.insert(Part::Clone);
  log::warning("cloning again", {{"damaged_copy", kept.string()}});
}

}  // namespace stackvend
