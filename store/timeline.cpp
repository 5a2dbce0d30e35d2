#include <algorithm>
#include <format>
#include <utility>

#include "store/names.hpp"
#include "store/snapshot.hpp"
#include "store/tables.hpp"

namespace stackvend::store {
namespace {

// Each source gives its newest entries, newest first.
class TimelineReader {
 public:
  TimelineReader(Database& database, const RequestId& id, std::int64_t limit)
      : database_(database), id_(id), limit_(limit) {}

  // A commit's date can be any time, but an edit cannot come after it was seen or published, nor before its parent.
  void read_source_edits() {
    const std::size_t newest = entries.size();
    for (Statement row = select("min(source.committed_at, seen_at, coalesce(output.committed_at, seen_at)), source.id, "
                                "author, source.subject, change, merger",
                                "source_changes JOIN source_commits AS source ON source.sequence = source_sequence "
                                "LEFT JOIN output_commits AS output ON output.id = output_commit",
                                "source_sequence");
         row.next_row();)
      entries.push_back({row.time(), SourceEdit{row.text(), row.text(), row.text(), row.text(), row.text()}});
    for (std::size_t older = entries.size(); older-- > newest + 1;)
      entries[older - 1].time = std::max(entries[older - 1].time, entries[older].time);
  }

  void read_publications() {
    for (Statement row = select("committed_at, id, source_commit, type, summary",
                                "output_changes JOIN output_commits ON sequence = output_sequence", "output_sequence");
         row.next_row();)
      entries.push_back({row.time(), Publication{row.text(), row.text(), {id_, row.text(), row.text()}}});
  }

  void read_phase_changes() {
    for (Statement row = select("changed_at, previous_phase, phase, reason, message", "phase_changes", "sequence");
         row.next_row();)
      entries.push_back({row.time(), PhaseChange{row.optional_text(), row.text(), row.text(), row.text()}});
  }

  void read_drift(bool opened) {
    Statement row = database_.prepare(
        std::format("SELECT {0}, kind, subject, detail FROM drift WHERE request_namespace = ? AND request_kind = ? "
                    "  AND request_name = ? AND {0} IS NOT NULL ORDER BY {0} DESC, sequence DESC LIMIT ?",
                    opened ? "opened_at" : "closed_at"));
    for (row.bind(id_, limit_); row.next_row();)
      entries.push_back({row.time(), DriftChange{{drift_kind_named(row.text()), row.text(), row.text(), id_}, opened}});
  }

  std::vector<TimelineEntry> entries;

 private:
  Statement select(std::string_view columns, std::string_view from, std::string_view order) {
    Statement rows = database_.prepare(
        std::format("SELECT {} FROM {} WHERE namespace = ? AND kind = ? AND name = ? ORDER BY {} DESC LIMIT ?", columns,
                    from, order));
    rows.bind(id_, limit_);
    return rows;
  }

  Database& database_;
  const RequestId& id_;
  std::int64_t limit_;
};

}  // namespace

std::vector<TimelineEntry> Snapshot::timeline(const RequestId& id, std::int64_t limit) const {
  // Effects are read before their causes, which orders those of one second.
  TimelineReader reader(*database_, id, limit);
  reader.read_drift(/*opened=*/false);
  reader.read_drift(/*opened=*/true);
  reader.read_phase_changes();
  for (StoredDecommissionEvent& stored : decommission_events({.requests = only(id), .limit = limit}))
    reader.entries.push_back({stored.event.time, std::move(stored.event)});
  reader.read_publications();
  reader.read_source_edits();

  std::vector<TimelineEntry> entries = std::move(reader.entries);
  std::ranges::stable_sort(entries, std::greater(), &TimelineEntry::time);
  if (limit >= 0 && std::cmp_greater(entries.size(), limit)) entries.erase(entries.begin() + limit, entries.end());
  return entries;
}

}  // namespace stackvend::store
