#pragma once

#include <string>
#include <string_view>
#include "store/snapshot.hpp"
#include "web/http/http.hpp"
#include "web/http/route.hpp"
#include "web/options.hpp"

// The routes for programs.
namespace stackvend::web::api {

// All but the webhook.
Routes routes();

Response webhook(const Call& call);

// Tags a successful reply by its body, and turns it into a 304 if the client has that body already.
Response with_etag(const Request& request, Response response);

// The routes that answer {"items": [...], "next": cursor or null}.
Response requests(const Call& call);
Response commits(const Call& call);
Response drift(const Call& call);
Response decommissions(const Call& call);
Response ladders(const Call& call);
Response ladder_history(const Call& call);
// These are never cut into pages.
Response pulls(const Call& call);
Response inventory(const Call& call);
Response access(const Call& call);

}  // namespace stackvend::web::api

namespace stackvend::web::metrics {

// The body of GET /metrics.
std::string text(const store::Snapshot& snapshot, const Vitals& vitals, std::string_view version, store::Time now);

}  // namespace stackvend::web::metrics
