#pragma once

#include "daemon/support/settings.hpp"
#include "render/engine/pass.hpp"
#include "store/store.hpp"

namespace stackvend::replies {

// Queues the status of the source's head, and of each earlier head that is still pending, where that has changed.
// True if it queued any. The history must have caught up with the last pass.
bool follow_pushes(store::Store& store, const SyncSettings& settings, Cache& cache);

}  // namespace stackvend::replies
