#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/stored_state.hpp"
#include "store/store.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

fs::path destination(const Arguments& arguments, const fs::path& database) {
  if (!arguments.operand || arguments.operand->empty() || *arguments.operand == "-")
    throw UsageError("name the file to write, as in: stackvend backup copy.db --state DIR");
  fs::path copy = *arguments.operand;
  if (fs::is_directory(copy)) throw UsageError(copy.string() + " is a directory; name a new file in it");
  if (fs::exists(fs::symlink_status(copy)))
    throw UsageError(copy.string() + " exists, and a backup never overwrites; name a new file");
  const fs::path folder = fs::absolute(copy).parent_path();
  if (!fs::is_directory(folder)) throw UsageError(folder.string() + " is not a directory; create it first");
  // SQLite would take such a file for the database's journal or log.
  if (fs::equivalent(folder, database.parent_path()) &&
      copy.filename().string().starts_with(std::string(store::file_name) + "-"))
    throw UsageError(copy.string() + " is a name that the database may use itself; choose another");
  return copy;
}

ExitCode run_backup(const Arguments& arguments) {
  const fs::path database = database_file(arguments);
  const fs::path copy = destination(arguments, database);
  store::back_up(database, copy);
  std::cout << std::format("wrote and verified {} ({} bytes)\n", copy.string(), fs::file_size(copy));
  return ExitCode::Done;
}

}  // namespace

Command backup_command() {
  return {
      "backup",   "Copy the database, also while the daemon runs",
      "FILE",     {state_flag()},
      run_backup, {{"A verified copy in a new file", "/backups/stackvend-2030-01-20.db --state /var/lib/stackvend"}}};
}

}  // namespace stackvend
