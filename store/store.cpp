#include "store/store.hpp"

#include <sys/stat.h>

#include <array>
#include <format>
#include <mutex>

#include "store/reader_pool.hpp"
#include "store/schema.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

Database open_writer(const std::filesystem::path& file) {
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (error) throw Failure(std::format("{}: cannot create its folder: {}", file.string(), error.message()));
  Database database(file, /*writable=*/true);
  if (database.integer("SELECT count(*) FROM pragma_quick_check WHERE quick_check <> 'ok'") > 0)
    database.fail_as_damaged("the file is damaged");
  migrate(database);  // first, so that a file that is refused is not changed at all
  database.use_write_ahead_log();
  return database;
}

// The inode, size and time of change of the database and of its log.
using Stamp = std::vector<std::array<std::int64_t, 4>>;

Stamp stamp_of(const std::filesystem::path& file) {
  Stamp stamp;
  for (const std::string& name : {file.string(), file.string() + "-wal"}) {
    struct stat facts{};
    if (::stat(name.c_str(), &facts) == 0)
      stamp.push_back(
          {static_cast<std::int64_t>(facts.st_ino), facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec});
  }
  return stamp;
}

void require_file(const std::filesystem::path& file) {
  std::error_code error;
  if (std::filesystem::exists(file, error) || error) return;  // SQLite reports why it cannot be reached
  throw Failure(std::format("{}: no database. Name the state directory of a `serve` or `reconcile`", file.string()));
}

}  // namespace

struct Store::Connections {
  explicit Connections(const std::filesystem::path& path) : file(path), readers(path), daemon_readers(path) {}

  template <class Write>
  void write(const Write& statements) {
    if (!writer) throw std::logic_error("a write to a store that was opened read-only");
    const std::lock_guard lock(writing);
    touched = touched || stamp != stamp_of(file);
    try {
      Transaction transaction(*writer);
      statements(*writer);
      transaction.commit();
    } catch (...) {
      stamp = stamp_of(file);
      throw;
    }
    stamp = stamp_of(file);
  }

  std::filesystem::path file;
  Stamp stamp;  // as the writer left it
  bool touched = false;

  std::mutex writing;
  // Declared before the readers, so that it closes last and can move the log into the main file.
  std::optional<Database> writer;
  ReaderPool readers;
  ReaderPool daemon_readers;
};

Store::Store(const std::filesystem::path& file, Access access) : connections_(std::make_unique<Connections>(file)) {
  if (access == Access::ReadWrite) {
    connections_->writer = open_writer(file);
    read(Reader::Daemon);  // which makes the log, if the writer has not
    connections_->stamp = stamp_of(file);
  } else {
    require_file(file);
    require_current_schema(*connections_->readers.borrow());
  }
}

Store::~Store() = default;

void Store::record_source_commits(std::span<const SourceCommit> commits, Time now) {
  connections_->write([&](Database& database) { tables::record_source_commits(database, commits, now); });
}

void Store::mark_dropped(std::span<const std::string> commits) {
  connections_->write([&](Database& database) { tables::mark_dropped(database, commits); });
}

std::optional<std::string> Store::source_head() const { return read().source_head(); }

void Store::record_output_commit(const OutputCommit& commit) {
  connections_->write([&](Database& database) { tables::record_output_commit(database, commit); });
}

void Store::mark_decided(const std::string& source_commit) {
  connections_->write([&](Database& database) { tables::mark_decided(database, source_commit, std::nullopt); });
}

void Store::record_decommission_events(std::span<const DecommissionEvent> events, const LedgerPosition& reached) {
  connections_->write([&](Database& database) { tables::record_decommission_events(database, events, reached); });
}

void Store::set_drift(DriftKind kind, std::span<const Drift> open, Time now) {
  connections_->write([&](Database& database) { tables::set_drift(database, kind, open, now); });
}

void Store::set_unapplied(const Unapplied& unapplied) {
  connections_->write([&](Database& database) { tables::set_unapplied(database, unapplied); });
}

void Store::set_stray_kinds(std::span<const ObjectType> types) {
  connections_->write([&](Database& database) { tables::set_stray_kinds(database, types); });
}

void Store::record_ladder_look(const Ladder& ladder, std::span<const RungLook> looks, Time now) {
  connections_->write([&](Database& database) { tables::record_ladder_look(database, ladder, looks, now); });
}

void Store::forget_removed_ladders(Time now) {
  connections_->write([&](Database& database) { tables::forget_removed_ladders(database, now); });
}

std::size_t Store::save_status(const Status& status, Time now) {
  std::size_t written = 0;
  connections_->write([&](Database& database) {
    written = tables::save_requests(database, status, now);
    tables::save_summary(database, status, written > 0, now);
  });
  return written;
}

void Store::save_git_health(const Health& health, Time now) {
  connections_->write([&](Database& database) { tables::save_health(database, "git", health, now); });
}

void Store::save_cluster_health(const Health& health, Time now) {
  connections_->write([&](Database& database) { tables::save_health(database, "cluster", health, now); });
}

void Store::save_health(Channel channel, const Health& health, Time now) {
  connections_->write([&](Database& database) {
    tables::save_health(database, kChannels.at(static_cast<std::size_t>(channel)), health, now);
  });
}

void Store::save_bookmark(const std::string& name, const std::string& value, std::span<const Message> messages,
                          Time now) {
  connections_->write([&](Database& database) {
    tables::save_bookmark(database, name, value);
    tables::queue(database, messages, now);
  });
}

void Store::save_pull_request(const PullRequest& pull, std::span<const Message> messages) {
  connections_->write([&](Database& database) {
    tables::save_pull_request(database, pull);
    tables::queue(database, messages, pull.planned_at);
  });
}

void Store::forget_pull_request(std::int64_t number) {
  connections_->write([&](Database& database) { tables::forget_pull_request(database, number); });
}

void Store::forget_message(std::int64_t sequence) {
  connections_->write([&](Database& database) { tables::forget_message(database, sequence); });
}

std::size_t Store::trim_history(Time before) {
  std::size_t dropped = 0;
  connections_->write([&](Database& database) { dropped = tables::trim_history(database, before); });
  return dropped;
}

Snapshot Store::read(Reader reader) const {
  return Snapshot((reader == Reader::Daemon ? connections_->daemon_readers : connections_->readers).borrow());
}

bool Store::untouched() const {
  const std::lock_guard lock(connections_->writing);
  return !connections_->touched && connections_->stamp == stamp_of(connections_->file);
}

}  // namespace stackvend::store
