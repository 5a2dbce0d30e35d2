#include "web/http/http.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <charconv>

#include "store/documents.hpp"

namespace stackvend::web {
namespace {

// The text before and after the first separator.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

std::string form_decode(std::string_view text) { return percent_decode(absl::StrReplaceAll(text, {{"+", " "}})); }

}  // namespace

std::string_view Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view{} : found->second;
}

std::optional<std::string> Request::parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? std::nullopt : std::optional{found->second};
}

std::optional<std::int64_t> Request::number(const std::string& name, std::int64_t fallback, std::int64_t most) const {
  const std::optional<std::string> text = parameter(name);
  if (!text) return fallback;
  std::int64_t value = 0;
  const char* end = text->data() + text->size();
  if (std::from_chars(text->data(), end, value).ptr != end || value < 1 || value > most) return std::nullopt;
  return value;
}

Request request_for(std::string method, std::string_view target) {
  auto [path, query] = cut(target, '?');
  if (path.starts_with('/')) path.remove_prefix(1);
  Request request{.method = std::move(method), .query = parse_form(query)};
  for (const std::string& segment : split(path, '/')) request.path.push_back(percent_decode(segment));
  return request;
}

std::map<std::string, std::string> parse_form(std::string_view text) {
  constexpr int most_fields = 100;
  std::map<std::string, std::string> fields;
  for (int count = 0; count < most_fields && !text.empty(); ++count) {
    const auto [field, rest] = cut(text, '&');
    const auto [name, value] = cut(field, '=');
    fields.emplace(form_decode(name), form_decode(value));
    text = rest;
  }
  return fields;
}

Response json_response(int status, std::string text) {
  text += '\n';
  return {.status = status, .content_type = "application/json", .body = std::move(text)};
}

Response error_response(int status, std::string_view code, std::string_view message) {
  return json_response(status, store::to_text({{"error", {{"code", code}, {"message", message}}}}));
}

}  // namespace stackvend::web
