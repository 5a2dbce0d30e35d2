#include "render/base/time.hpp"

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <re2/re2.h>

#include <format>

namespace stackvend {

using namespace std::chrono;

// Abseil takes more than Go and JSON Schema do: white space, leap seconds, "infinite-future" and "inf".

std::optional<Time> parse_time(std::string_view text) {
  static const RE2 form(kTimePattern);
  absl::Time parsed;
  if (!RE2::FullMatch(text, form) || !absl::ParseTime(absl::RFC3339_full, text, &parsed, nullptr)) return std::nullopt;
  const Time utc{seconds(absl::ToUnixSeconds(parsed))};
  // An offset must not carry it to a year that format_time cannot write back in four digits.
  if (utc < sys_days(year(0) / 1 / 1) || utc >= sys_days(year(10000) / 1 / 1)) return std::nullopt;
  return utc;
}

std::optional<Time> parse_go_time(std::string_view text) {
  static const RE2 form(R"((\S+) (\S+) ([-+]\d\d)(\d\d) \S+)");
  std::string day, clock, hours, minutes;
  if (!RE2::FullMatch(text, form, &day, &clock, &hours, &minutes)) return std::nullopt;
  return parse_time(day + "T" + clock + hours + ":" + minutes);
}

std::string format_time(Time time) { return std::format("{:%FT%TZ}", time); }

std::optional<nanoseconds> parse_duration(std::string_view text) {
  static const RE2 form(kDurationPattern);
  absl::Duration parsed;
  if (!RE2::FullMatch(text, form) ||
      !absl::ParseDuration(absl::StrReplaceAll(text, {{"µ", "u"}, {"μ", "u"}}), &parsed) ||
      absl::AbsDuration(parsed) > absl::FromChrono(nanoseconds::max()))
    return std::nullopt;
  return absl::ToChronoNanoseconds(parsed);
}

std::string format_duration(seconds duration) {
  if (duration % 1h == 0s) return std::to_string(duration / 1h) + "h";
  if (duration % 1min == 0s) return std::to_string(duration / 1min) + "m";
  return std::to_string(duration.count()) + "s";
}

}  // namespace stackvend
