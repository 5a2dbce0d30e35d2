#include <unistd.h>

#include <charconv>
#include <format>

#include "daemon/cli/command.hpp"
#include "render/base/text.hpp"

namespace stackvend {

using namespace std::chrono_literals;

namespace {

std::optional<std::int64_t> positive_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && number > 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<std::chrono::seconds> parse_age(const std::string& text) {
  constexpr std::chrono::days kOldest{36'500};
  if (text.ends_with('d')) {
    const auto days = positive_number(std::string_view(text).substr(0, text.size() - 1));
    if (!days || *days > kOldest.count()) return std::nullopt;
    return std::chrono::days(*days);
  }
  const auto age = parse_duration(text);
  if (!age || *age < 1s || *age > kOldest) return std::nullopt;
  return std::chrono::floor<std::chrono::seconds>(*age);
}

std::string variable_name(const std::string& flag) {
  std::string name = "STACKVEND_";
  for (const char c : flag) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

std::optional<std::string> from_environment(const std::string& flag) {
  const char* value = std::getenv(variable_name(flag).c_str());
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::string Arguments::text(const std::string& flag) const { return has(flag) ? values.at(flag) : ""; }

std::vector<std::string> Arguments::list(const std::string& flag) const {
  if (!has(flag)) return {};
  std::vector<std::string> items = split(text(flag), ',');
  for (std::string& item : items) {
    item.erase(item.find_last_not_of(' ') + 1);
    item.erase(0, item.find_first_not_of(' '));
    if (item.empty()) throw UsageError(std::format("--{} must not hold an empty value", flag));
  }
  return items;
}

bool Arguments::enabled(const std::string& flag) const {
  const std::string value = text(flag);
  if (value == "true" || value == "1") return true;
  if (value.empty() || value == "false" || value == "0") return false;
  throw UsageError(std::format("--{} must be true or false, not \"{}\"", flag, value));
}

std::chrono::milliseconds Arguments::duration(const std::string& flag) const {
  const auto parsed = parse_duration(text(flag));
  if (!parsed || *parsed < 1ms || *parsed > 24h * 365)
    throw UsageError(
        std::format("--{} must be a duration from 1ms to a year, such as 90s or 5m, not \"{}\"", flag, text(flag)));
  return std::chrono::floor<std::chrono::milliseconds>(*parsed);
}

std::optional<Time> Arguments::time(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  if (const auto parsed = parse_time(text(flag))) return parsed;
  throw UsageError(std::format("--{} must be a time such as 2030-01-20T00:00:00Z, not \"{}\"", flag, text(flag)));
}

std::optional<std::int64_t> Arguments::count(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  if (const auto number = positive_number(text(flag))) return number;
  throw UsageError(std::format("--{} must be a whole number from 1 up, not \"{}\"", flag, text(flag)));
}

std::filesystem::path Arguments::file(const std::string& flag) const {
  std::filesystem::path path = text(flag);
  if (has(flag) && (::access(path.c_str(), R_OK) != 0 || std::filesystem::is_directory(path)))
    throw UsageError(std::format("--{}: cannot read the file {}", flag, path.string()));
  return path;
}

net::Reread Arguments::secret(const std::string& name) const {
  const std::string flag = name + "-file";
  if (!has(flag)) {
    const std::optional<std::string> given = from_environment(name);
    return given ? [text = *given] { return text; } : net::Reread();
  }
  const std::filesystem::path path = file(flag);
  try {
    return net::rereading(path);
  } catch (const std::runtime_error& failure) {
    throw UsageError(std::format("--{}: {}", flag, failure.what()));
  }
}

}  // namespace stackvend
