#pragma once

#include <chrono>

#include "web/pages/views.hpp"

namespace stackvend::web::pages {

// A token or a sandbox is near its expiry from this long before.
inline constexpr std::chrono::days kExpiryNotice{7};

// A badge for the daemon's view of Git, and of the cluster.
Json git_view(const Scene& scene);
Json cluster_view(const Scene& scene);
// What makes every page doubtful: a failing or stale view of Git or of the cluster, or a hold.
Json alerts_view(const Scene& scene);
// The first few of each list that is not empty.
Json attention_view(const Scene& scene);

}  // namespace stackvend::web::pages
