#pragma once

#include <string_view>

#include "web/route.hpp"

// The routes for people.
namespace stackvend::web::pages {

Routes routes();

Response overview(const Call& call);
Response attention(const Call& call);
Response request(const Call& call);
Response ladders(const Call& call);
Response decommissions(const Call& call);
Response commits(const Call& call);
Response drift(const Call& call);
Response asset(const Call& call);
Response not_found(const Call& call, std::string_view message);

}  // namespace stackvend::web::pages
