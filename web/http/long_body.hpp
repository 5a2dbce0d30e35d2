#pragma once

#include "web/http/http.hpp"

namespace stackvend::web {

// A body that is too long to hold as it is waits compressed, in pieces. Streaming it from the store instead would let a
// few slow clients keep every connection to that.

// Appends to the body, and packs each piece that this completes.
void append_to_body(Response& response, std::string_view text);
std::string unpack_piece(const std::string& packed);

}  // namespace stackvend::web
