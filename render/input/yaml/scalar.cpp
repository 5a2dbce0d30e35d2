#include "render/input/yaml/node.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "render/base/text.hpp"
#include "render/base/time.hpp"

namespace stackvend {
namespace {

std::optional<Json> integer(std::string digits) {
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.erase(0, 1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const std::string prefix = lower_case(digits.substr(0, 2));
    base = prefix == "0x" ? 16 : prefix == "0b" ? 2 : 8;
    if (base != 8 || prefix == "0o") digits.erase(0, 2);
  }
  std::uint64_t value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value, base);
  if (error != std::errc() || end != last) return std::nullopt;
  if (negative && value == 1ULL << 63U) return std::numeric_limits<std::int64_t>::min();
  if (value > std::numeric_limits<std::int64_t>::max()) return negative ? std::nullopt : std::optional<Json>(value);
  return static_cast<std::int64_t>(value) * (negative ? -1 : 1);
}

std::optional<Json> real(std::string digits) {
  if (!matches(digits, R"(^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$)")) return std::nullopt;
  if (digits.starts_with('+')) digits.erase(0, 1);
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) return std::nullopt;
  if (value == std::trunc(value) && std::abs(value) < 9e18) return static_cast<std::int64_t>(value);
  return value;
}

}  // namespace

std::optional<Json> resolve_plain_scalar(const std::string& text) {
  if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL") return Json();
  if (text == "true" || text == "True" || text == "TRUE") return Json(true);
  if (text == "false" || text == "False" || text == "FALSE") return Json(false);
  if (std::string_view("0123456789+-.").find(text[0]) == std::string_view::npos) return Json(text);

  if (matches(text, R"(^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$)")) return std::nullopt;
  if (text.size() == 10 && parse_time(text + "T00:00:00Z")) return Json(text + "T00:00:00Z");
  std::string digits = text;
  std::erase(digits, '_');
  if (auto value = integer(digits)) return value;
  if (auto value = real(digits)) return value;
  return Json(text);
}

std::optional<Json> resolve_scalar(const std::string& text, const std::string& tag) {
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  if (tag == "?") return resolve_plain_scalar(text);
  if (!tag.starts_with(kStandard) || tag.ends_with(":str")) return Json(text);
  const std::string type = tag.substr(kStandard.size());
  std::optional<Json> value = resolve_plain_scalar(text);
  if (!value) return std::nullopt;
  const bool fits = (type == "int" && value->is_number_integer()) || (type == "float" && value->is_number()) ||
                    (type == "bool" && value->is_boolean()) || (type == "null" && value->is_null()) ||
                    (type == "timestamp" && value->is_string() && parse_time(value->get<std::string>()));
  return fits ? value : std::nullopt;
}

}  // namespace stackvend
