#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "daemon/support/settings.hpp"

namespace stackvend {

class ClusterSource;

// Runs the daemon on the calling thread until `stop` is requested. Without a cluster source, all is unknown.
// `on_listening` gets the page's address, such as http://127.0.0.1:8080, once it answers.
// Throws UsageError (daemon/support/errors.hpp) for wrong settings; a failed pass is logged and tried again.
void serve(ServeSettings settings, ClusterSource* cluster, const std::stop_token& stop,
           const std::function<void(const std::string& address)>& on_listening = {});

}  // namespace stackvend
