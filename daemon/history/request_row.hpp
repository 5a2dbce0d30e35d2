#pragma once

#include "render/model/status.hpp"
#include "store/records.hpp"

namespace stackvend {

inline store::RequestId stored_id(const Identity& id) { return {id.kind, id.namespace_, id.name}; }

std::vector<store::RequestId> stored_ids(const std::vector<Identity>& ids);

// For a status whose manifests have been pushed.
store::RequestRow row_of(const RequestStatus& request);

}  // namespace stackvend
