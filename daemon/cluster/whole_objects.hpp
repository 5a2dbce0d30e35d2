#pragma once

#include <functional>

#include "daemon/cluster/connection.hpp"
#include "render/base/json.hpp"
#include "render/model/identity.hpp"

// Objects with all their fields, read once, for the commands that need more than a view keeps.
namespace stackvend::cluster {

using ObjectVisitor = std::function<void(const Json&)>;

// Of every type that a request can render. Returns those that we may not list, and throws unless each other is listed
// whole or is not installed.
std::vector<const ResourceType*> for_each_live_object(const Connection& connection, const ObjectVisitor& visit);

// Of an --observed file. Throws ClusterSettingsError.
void for_each_listed_object(const std::filesystem::path& file, const ObjectVisitor& visit);

}  // namespace stackvend::cluster
