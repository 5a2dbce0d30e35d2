#include "daemon/serve/vitals.hpp"

#include "daemon/cluster/reader.hpp"
#include "daemon/support/clock.hpp"

namespace stackvend {

VitalsKeeper::VitalsKeeper(const ClusterSource* cluster, std::chrono::milliseconds poll)
    : cluster_(cluster),
      vitals_{.started_at = wall_clock(),
              .poll = std::chrono::ceil<std::chrono::seconds>(poll),
              .has_cluster = cluster != nullptr} {}

void VitalsKeeper::count_pass(const std::string& failure, std::chrono::duration<double> took) {
  const std::lock_guard lock(mutex_);
  ++vitals_.passes;
  vitals_.seconds_in_passes += took.count();
  for (std::size_t i = 0; i < web::Vitals::kDurationBounds.size(); ++i)
    if (took.count() <= web::Vitals::kDurationBounds[i]) ++vitals_.passes_within[i];
  if (std::exchange(vitals_.failure, failure).empty()) vitals_.failing_since = wall_clock();
  if (failure.empty())
    vitals_.last_good_pass = wall_clock();
  else
    ++vitals_.failed_passes;
}

web::Vitals VitalsKeeper::read() {
  const std::optional<ClusterHealth> health = cluster_ ? std::optional(cluster_->health()) : std::nullopt;
  const std::lock_guard lock(mutex_);
  if (!health) return vitals_;
  // A type that was never listed has no contact time, and the others' must not stand in for it.
  const bool all_were_listed =
      std::ranges::all_of(health->types, [](const TypeHealth& type) { return type.last_contact.has_value(); });
  if (health->healthy())
    vitals_.cluster_seen_at = wall_clock();
  else if (all_were_listed)
    vitals_.cluster_seen_at = std::max(vitals_.cluster_seen_at, health->last_contact);
  return vitals_;
}

}  // namespace stackvend
