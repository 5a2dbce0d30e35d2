#pragma once

#include "web/route.hpp"

// The routes for programs.
namespace stackvend::web::api {

// All but the webhook.
Routes routes();

Response status(const Call& call);
Response request(const Call& call);
Response commits(const Call& call);
Response decommissions(const Call& call);
Response ladders(const Call& call);
Response ladder_history(const Call& call);

Response healthz(const Call& call);
Response readyz(const Call& call);
Response webhook(const Call& call);

}  // namespace stackvend::web::api
