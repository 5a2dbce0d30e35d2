#pragma once

#include <stop_token>

#include "daemon/replies/endpoint.hpp"
#include "daemon/support/settings.hpp"
#include "store/store.hpp"

// Notifications are read from the history, which is made whole after a kill, and never from a pass.
namespace stackvend::replies {

// Before the first pass: what has happened so far is no news, even when a new database reads it from the branch.
void begin_news(store::Store& store, Time now);

// Queues one message with all that is new since the last. True if there was any.
bool collect_news(store::Store& store, const SyncSettings& settings, Time now);

// Throws Refusal.
void send_news(const store::Message& message, const ReplySettings& settings, Endpoint& endpoint,
               const std::stop_token& stop);

}  // namespace stackvend::replies
