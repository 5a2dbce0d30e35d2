#pragma once

#include "web/route.hpp"

// The routes for programs.
namespace stackvend::web::api {

// All but the webhook.
Routes routes();

Response webhook(const Call& call);

}  // namespace stackvend::web::api
