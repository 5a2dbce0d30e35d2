#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "web/http/http.hpp"

namespace stackvend::web {

// The time it takes says nothing of where the two differ.
bool same_secret(std::string_view offered, std::string_view expected);

// Basic authentication with any user name.
bool has_basic_password(const Request& request, const std::string& password);
bool has_bearer_token(const Request& request, const std::string& token);

// These return raw bytes.
std::string hmac_sha256(std::string_view key, std::string_view message);
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace stackvend::web
