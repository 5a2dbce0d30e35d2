#include "store/tables.hpp"

namespace stackvend::store {

std::size_t tables::trim_history(Database& database, Time before) {
  std::size_t dropped = 0;
  for (const char* statement : {
           "DELETE FROM source_commits WHERE seen_at < ? AND decided AND id NOT IN (SELECT id FROM source_head)",
           // The next walk of the output branch stops at the newest.
           "DELETE FROM output_commits WHERE committed_at < ? "
           "  AND sequence < (SELECT max(sequence) FROM output_commits) "
           "  AND id NOT IN (SELECT output_commit FROM status) "
           "  AND id NOT IN (SELECT output_commit FROM source_commits WHERE output_commit IS NOT NULL)",
           "DELETE FROM drift WHERE closed_at < ?",
           // The next change of a rung or a phase is found by comparing with the last.
           "DELETE FROM ladder_events WHERE observed_at < ? AND sequence NOT IN ("
           "  SELECT max(sequence) FROM ladder_events JOIN ladder_rungs USING (namespace, ladder, rung) "
           "  GROUP BY namespace, ladder, rung)",
           "DELETE FROM phase_changes WHERE changed_at < ? AND sequence NOT IN ("
           "  SELECT max(sequence) FROM phase_changes JOIN requests USING (namespace, kind, name) "
           "  GROUP BY namespace, kind, name)",
       })
    dropped += database.prepare(statement).run(before);
  return dropped;
}

}  // namespace stackvend::store
