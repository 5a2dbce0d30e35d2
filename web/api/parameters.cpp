#include "web/api/parameters.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <algorithm>
#include <format>
#include <limits>

#include "render/base/time.hpp"

namespace stackvend::web::api {
namespace {

constexpr std::int64_t kDefaultLimit = 50;
constexpr std::int64_t kHighestLimit = 500;
constexpr const char* kBadCursor = "cursor must be the value of next in an earlier reply of this route.";

std::optional<std::string> from_hex(std::string_view digits) {
  std::string bytes;
  return absl::HexStringToBytes(digits, &bytes) ? std::optional(bytes) : std::nullopt;
}

std::optional<store::RequestId> request_in(std::string_view cursor) {
  const std::vector<std::string> parts = split(cursor, '.');
  if (parts.size() != 3) return std::nullopt;
  const auto kind = from_hex(parts[0]), namespace_ = from_hex(parts[1]), name = from_hex(parts[2]);
  if (!kind || !namespace_ || !name) return std::nullopt;
  return store::RequestId{.kind = *kind, .namespace_ = *namespace_, .name = *name};
}

}  // namespace

std::string cursor_after(const store::RequestId& id) {
  return absl::BytesToHexString(id.kind) + '.' + absl::BytesToHexString(id.namespace_) + '.' +
         absl::BytesToHexString(id.name);
}

std::optional<std::string> Parameters::text(const std::string& name) {
  known_.push_back(name);
  const std::optional<std::string> value = request_.parameter(name);
  return value == "" ? std::nullopt : value;
}

std::optional<std::string> Parameters::one_of(const std::string& name, std::span<const std::string_view> words) {
  const std::optional<std::string> value = text(name);
  if (!value) return std::nullopt;
  for (const std::string_view word : words)
    if (lower_case(word) == lower_case(*value)) return std::string(word);
  fault_ = std::format("{} must be one of: {}.", name, absl::StrJoin(words, ", "));
  return std::nullopt;
}

std::optional<store::Time> Parameters::time(const std::string& name) {
  const std::optional<std::string> value = text(name);
  if (!value) return std::nullopt;
  const std::optional<store::Time> parsed = parse_time(*value);
  if (!parsed) fault_ = name + " must be a time such as 2030-01-20T00:00:00Z. Write the + of an offset as %2B.";
  return parsed;
}

store::RequestFilter Parameters::requests() {
  return {.namespace_ = text("namespace"), .kind = text("kind"), .name = text("name")};
}

std::int64_t Parameters::limit() {
  known_.emplace_back("limit");
  const auto value = request_.number("limit", kDefaultLimit, kHighestLimit);
  if (!value) fault_ = std::format("limit must be a whole number from 1 to {}.", kHighestLimit);
  return value.value_or(kDefaultLimit);
}

std::optional<std::int64_t> Parameters::sequence_cursor() {
  if (!text("cursor")) return std::nullopt;
  const auto value = request_.number("cursor", 1, std::numeric_limits<std::int64_t>::max());
  if (!value) fault_ = kBadCursor;
  return value;
}

std::optional<store::RequestId> Parameters::request_cursor() {
  const std::optional<std::string> cursor = text("cursor");
  if (!cursor) return std::nullopt;
  std::optional<store::RequestId> id = request_in(*cursor);
  if (!id) fault_ = kBadCursor;
  return id;
}

std::optional<Response> Parameters::refusal() const {
  for (const auto& [name, value] : request_.query) {
    if (name.empty() || std::ranges::find(known_, name) != known_.end()) continue;
    return error_response(
        400, "BadParameter",
        std::format("This route has no parameter \"{}\". It takes: {}.", name, absl::StrJoin(known_, ", ")));
  }
  if (fault_) return error_response(400, "BadParameter", *fault_);
  return std::nullopt;
}

}  // namespace stackvend::web::api
