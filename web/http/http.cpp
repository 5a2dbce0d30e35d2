#include "web/http/http.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "store/documents.hpp"

namespace stackvend::web {
namespace {

std::optional<char> hex_byte(std::string_view digits) {
  unsigned char byte = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
  if (end - digits.data() != 2) return std::nullopt;
  return static_cast<char>(byte);
}

// A percent sign that starts no escape stands for itself.
std::string percent_decode(std::string_view text, char plus) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const auto byte = text[at] == '%' ? hex_byte(text.substr(at + 1, 2)) : std::nullopt) {
      decoded += *byte;
      at += 2;
    } else {
      decoded += text[at] == '+' ? plus : text[at];
    }
  }
  return decoded;
}

// The text before and after the first separator.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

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
  for (const std::string_view segment : split(path, '/')) request.path.push_back(percent_decode(segment, '+'));
  return request;
}

std::map<std::string, std::string> parse_form(std::string_view text) {
  constexpr int most_fields = 100;
  std::map<std::string, std::string> fields;
  for (int count = 0; count < most_fields && !text.empty(); ++count) {
    const auto [field, rest] = cut(text, '&');
    const auto [name, value] = cut(field, '=');
    fields.emplace(percent_decode(name, ' '), percent_decode(value, ' '));
    text = rest;
  }
  return fields;
}

std::string percent_encode(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || letter == '-' || letter == '_' || letter == '.') {
      encoded += letter;
    } else {
      encoded += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return encoded;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

Response json_response(int status, std::string text) {
  text += '\n';
  return {.status = status, .content_type = "application/json", .body = std::move(text)};
}

Response error_response(int status, std::string_view code, std::string_view message) {
  return json_response(status, store::to_text({{"error", {{"code", code}, {"message", message}}}}));
}

}  // namespace stackvend::web
