#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "store/records.hpp"
#include "store/snapshot.hpp"

namespace stackvend::web {

// What only the running process knows. It changes too often to be stored, and starts anew with the process.
struct Vitals {
  static constexpr std::array kDurationBounds{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0};

  store::Time started_at;
  std::chrono::seconds poll{};
  // A pass here is one turn of the loop: fetch, decide, push and record.
  std::uint64_t passes = 0;  // the failed ones too
  std::uint64_t failed_passes = 0;
  double seconds_in_passes = 0;
  std::array<std::uint64_t, kDurationBounds.size()> passes_within{};  // each bound's count includes the lower ones
  std::optional<store::Time> last_good_pass;
  std::string failure;  // of the last pass; empty if it was good
  store::Time failing_since;
  bool has_cluster = false;
  // When the view was last known to be current for every type; empty if it never was.
  std::optional<store::Time> cluster_seen_at;
};

// The stored summary, corrected by a failure that the store could not take, as with a full disk.
inline store::Summary current_summary(const store::Snapshot& snapshot, const Vitals& vitals) {
  store::Summary summary = snapshot.summary();
  if (vitals.failure.empty() || summary.git.health.state == store::HealthState::Failing) return summary;
  summary.git = {{store::HealthState::Failing, vitals.failure, vitals.last_good_pass}, vitals.failing_since};
  summary.holds.push_back("This status is out of date, as the state directory cannot be written: " + vitals.failure);
  return summary;
}

}  // namespace stackvend::web
