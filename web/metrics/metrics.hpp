#pragma once

#include <string>
#include <string_view>

#include "store/snapshot.hpp"
#include "web/vitals.hpp"

namespace stackvend::web::metrics {

// The body of GET /metrics.
std::string text(const store::Snapshot& snapshot, const Vitals& vitals, std::string_view version, store::Time now);

}  // namespace stackvend::web::metrics
