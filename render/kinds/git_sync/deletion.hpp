#pragma once

#include "render/kinds/kind.hpp"

// The ordered deletion of a connection: the Connection first, then the secure value, each announced a commit ahead.
namespace stackvend {

DeletionRules connection_deletion_rules();
// Adds status.decommission: {mode, authorized, phase, complete}.
void describe_connection(const Record& record, const Observation& observed, Json& details);

}  // namespace stackvend
