#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "daemon/cluster/api_client.hpp"
#include "daemon/cluster/view.hpp"

namespace stackvend::cluster {

// Reads the UID of kube-system into the view, trying until it succeeds or `stop` is requested.
void identify_cluster(ApiClient& client, View& view, const std::stop_token& stop);

// Keeps one type current in the view, by list and watch in all namespaces, until `stop` is requested.
// It uses no label selector: an object that leaves a selector is reported as deleted, though it lives on.
void follow_type(const ResourceType& type, ApiClient& client, View& view, const std::stop_token& stop);

}  // namespace stackvend::cluster
