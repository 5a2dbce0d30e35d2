#include "render/base/time.hpp"

#include <re2/re2.h>

#include <format>
#include <limits>
#include <map>

namespace stackvend {

using namespace std::chrono;

std::optional<Time> parse_time(std::string_view text) {
  static const RE2 form(R"((\d{4})-(\d\d)-(\d\d)[Tt](\d\d):(\d\d):(\d\d)(?:\.\d+)?([Zz]|[+-]\d\d:\d\d))");
  int y = 0, mo = 0, d = 0, h = 0, mi = 0, s = 0;
  std::string zone;
  if (!RE2::FullMatch(text, form, &y, &mo, &d, &h, &mi, &s, &zone)) return std::nullopt;
  const year_month_day date = year(y) / mo / d;
  if (!date.ok() || h > 23 || mi > 59 || s > 59) return std::nullopt;
  const Time local = sys_days(date) + hours(h) + minutes(mi) + seconds(s);
  if (zone.size() == 1) return local;
  const hours zone_hours(std::stoi(zone.substr(1, 2)));
  const minutes zone_minutes(std::stoi(zone.substr(4)));
  if (zone_hours > 23h || zone_minutes > 59min) return std::nullopt;
  const Time utc = local - (zone_hours + zone_minutes) * (zone[0] == '-' ? -1 : 1);
  // An offset must not carry it to a year that format_time cannot write back in four digits.
  if (utc < sys_days(year(0) / 1 / 1) || utc >= sys_days(year(10000) / 1 / 1)) return std::nullopt;
  return utc;
}

std::string format_time(Time time) {
  const sys_days midnight = floor<days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(time - midnight);
  return std::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

std::optional<nanoseconds> parse_duration(std::string_view text) {
  static const RE2 part(R"((\d*)(?:\.(\d*))?(ns|us|µs|μs|ms|s|m|h))");
  static const std::map<std::string, nanoseconds> units = {{"ns", 1ns}, {"us", 1us}, {"µs", 1us}, {"μs", 1us},
                                                           {"ms", 1ms}, {"s", 1s},   {"m", 1min}, {"h", 1h}};
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return 0ns;
  if (text.empty()) return std::nullopt;

  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  std::int64_t total = 0;
  for (re2::StringPiece rest(text); !rest.empty();) {
    std::string whole, fraction, unit;
    if (!RE2::Consume(&rest, part, &whole, &fraction, &unit) || (whole.empty() && fraction.empty()))
      return std::nullopt;
    const std::int64_t scale = units.at(unit).count();
    std::int64_t count = 0, below_one = 0;
    for (const char digit : whole) {
      if (count > (kMost - 9) / 10) return std::nullopt;
      count = count * 10 + (digit - '0');
    }
    for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit)
      below_one = (below_one + (*digit - '0') * scale) / 10;
    if (below_one > kMost - total || count > (kMost - total - below_one) / scale) return std::nullopt;
    total += count * scale + below_one;
  }
  return nanoseconds(negative ? -total : total);
}

std::string format_duration(seconds duration) {
  if (duration % 1h == 0s) return std::to_string(duration / 1h) + "h";
  if (duration % 1min == 0s) return std::to_string(duration / 1min) + "m";
  return std::to_string(duration.count()) + "s";
}

}  // namespace stackvend
