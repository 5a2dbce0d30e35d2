#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "store/failure.hpp"
#include "store/records.hpp"
#include "store/snapshot.hpp"

namespace stackvend::store {

enum class Access {
  ReadWrite,  // creates the file and its folder, and migrates it
  ReadOnly,   // also beside a running daemon; a missing file is a Failure
};

// Each has connections of its own, so that no crowd of visitors keeps the daemon waiting for one.
enum class Reader { Visitor, Daemon };

// The database's name in the state directory.
inline constexpr const char* file_name = "stackvend.db";

// History and the latest status, in one SQLite file. Any thread may call any method. Each write is one transaction,
// and no reader waits for it. Every method throws Failure when the file cannot be used.
class Store {
 public:
  explicit Store(const std::filesystem::path& file, Access access = Access::ReadWrite);
  ~Store();

  // Oldest first. A commit that is already recorded is left as it is, but for gaining the `forced` mark. The last one
  // becomes the source head.
  void record_source_commits(std::span<const SourceCommit> commits, Time now);
  // These are all the recorded commits that the source branch no longer holds.
  void mark_dropped(std::span<const std::string> commits);
  // Where the next walk of the source branch stops.
  std::optional<std::string> source_head() const;

  // Also marks it as the carrier of its source commit, and of the earlier ones that no pass had yet decided on.
  // Call it after record_source_commits and before mark_decided. Recording it again changes nothing.
  void record_output_commit(const OutputCommit& commit);
  // A pass has judged this source commit, and with it the earlier ones.
  void mark_decided(const std::string& source_commit);

  // Oldest first. They and the position are written together, so no event is lost or recorded twice.
  void record_decommission_events(std::span<const DecommissionEvent> events, const LedgerPosition& reached);

  // `open` is all the drift of that kind that exists now: new subjects are opened and missing ones closed.
  void set_drift(DriftKind kind, std::span<const Drift> open, Time now);

  // Each replaces its list.
  void set_unapplied(const Unapplied& unapplied);
  void set_stray_kinds(std::span<const ObjectType> types);

  // Replaces the ladder's latest look, adds an event for each rung whose revision or drift changed, and opens and
  // closes its drift. A look at a spec that is no longer the ladder's is dropped.
  void record_ladder_look(const Ladder& ladder, std::span<const RungLook> looks, Time now);
  // Drops their latest looks and closes their drift. Their events stay.
  void forget_removed_ladders(Time now);

  // Replaces the latest status, and returns how many requests it had to write or drop. If it is the stored
  // status, nothing is written and its time stays.
  std::size_t save_status(const Status& status, Time now);
  // Apart from save_status, because a failed pass has no status and must leave the last one standing.
  void save_git_health(const Health& health, Time now);
  void save_cluster_health(const Health& health, Time now);

  void save_health(Channel channel, const Health& health, Time now);

  // Each queues the messages together with what says that they were, so none is lost or made twice.
  void save_bookmark(const std::string& name, const std::string& value, std::span<const Message> messages, Time now);
  void save_pull_request(const PullRequest& pull, std::span<const Message> messages);
  void forget_pull_request(std::int64_t number);
  void forget_message(std::int64_t sequence);

  // Drops the history from before then, and returns how many entries that was. Decommission history stays, and so do
  // open drift and the rows that the next commit, phase or look is compared with.
  std::size_t trim_history(Time before);

  // One consistent view. Let go of it soon, and before the Store.
  Snapshot read(Reader reader = Reader::Visitor) const;

  // False once anything but this Store has deleted, replaced or written to the files. Its connections would not notice.
  bool untouched() const;

 private:
  struct Connections;
  std::unique_ptr<Connections> connections_;
};

// Copies the database as it is at one moment, also while it is written, and of any schema version. The copy is checked
// and on disk before it gets its name. Throws Failure, also if that name is taken.
void back_up(const std::filesystem::path& file, const std::filesystem::path& copy);

}  // namespace stackvend::store
