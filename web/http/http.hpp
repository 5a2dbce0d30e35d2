#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "render/base/text.hpp"
#include "render/base/url.hpp"

// Requests and responses, free of the HTTP library.
namespace stackvend::web {

struct Request {
  std::string method;
  std::vector<std::string> path;  // decoded segments; "/" is one empty segment
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;

  // Empty when it is missing.
  std::string_view header(const std::string& name) const;
  std::optional<std::string> parameter(const std::string& name) const;
  // `fallback` when it is missing; nothing when it is not a whole number from 1 to `most`.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t fallback, std::int64_t most) const;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
  std::vector<std::string> packed_start;  // what comes before `body`; see long_body.hpp
};

// A request with the path and query of a target such as /a/b%2Fc?x=1.
Request request_for(std::string method, std::string_view target);

// Of a query string or a form's body. The first of two equal names wins.
std::map<std::string, std::string> parse_form(std::string_view text);

Response json_response(int status, std::string text);
// {"error": {"code": ..., "message": ...}}
Response error_response(int status, std::string_view code, std::string_view message);

// What Request::headers holds after a client sent `value`: the HTTP library percent-decodes header values.
std::string as_received_in_header(const std::string& value);

}  // namespace stackvend::web
