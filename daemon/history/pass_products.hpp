#pragma once

#include <deque>
#include <mutex>

#include "daemon/history/drift_tracker.hpp"
#include "daemon/history/spool.hpp"
#include "gitsync/repository.hpp"
#include "render/model/status.hpp"
#include "store/records.hpp"

namespace stackvend {

// The files and statuses of one pass, from PassInput::set_aside until they are committed and recorded. Their text
// waits in a spool, as a fleet's worth is too much to hold.
class PassProducts {
 public:
  // The tracker must outlive it, and not be updated while the pass runs.
  PassProducts(const std::filesystem::path& state, const DriftTracker& drift) : spool_(state), drift_(drift) {}

  // For any thread.
  Receipt take(const Changes& changes, const std::vector<RequestStatus>& requests);
  // When the pass has ended: keeps what its result stands by, and takes the result's own changes.
  void close(PassResult& result);

  // `base` after the changes; empty if there are none. They are written in batches, each in memory twice over.
  std::optional<git::Id> write_tree(git::Repository& clone, std::optional<git::Id> base, const std::stop_token& stop,
                                    std::size_t fewest_at_once = 10'000) const;
  std::vector<DriftTracker::Children> take_children() { return std::move(children_); }
  // The status must not outlive this.
  void move_rows_to(store::Status& status);

 private:
  struct Row {
    store::RequestRow without_document;
    Spool::Extent document;
  };
  struct Portion {
    Spool::Extent files;
    std::vector<Row> rows;
    std::vector<DriftTracker::Children> children;
  };

  Spool spool_;
  const DriftTracker& drift_;
  std::mutex mutex_;
  std::deque<Portion> portions_;  // by receipt, until the pass has ended

  std::vector<Spool::Extent> files_;
  std::vector<Row> rows_;
  std::vector<DriftTracker::Children> children_;
};

inline store::RequestId stored_id(const Identity& id) { return {id.kind, id.namespace_, id.name}; }

std::vector<store::RequestId> stored_ids(const std::vector<Identity>& ids);

store::RequestRow row_of(const RequestStatus& request);

}  // namespace stackvend
