#pragma once

#include "web/call.hpp"

// The routes that answer {"items": [...], "next": cursor or null}.
namespace stackvend::web::api {

Response requests(const Call& call);
Response commits(const Call& call);
Response drift(const Call& call);
Response decommissions(const Call& call);
Response ladders(const Call& call);
Response ladder_history(const Call& call);

}  // namespace stackvend::web::api
