#pragma once

#include "web/http.hpp"

namespace stackvend::web::api {

// Tags a successful reply by its body, and turns it into a 304 if the client has that body already.
Response with_etag(const Request& request, Response response);

}  // namespace stackvend::web::api
