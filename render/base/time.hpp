#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace stackvend {

using Time = std::chrono::sys_seconds;

// What the two parsers accept, in the syntax that RE2 and JSON Schema share.
inline constexpr const char* kTimePattern =
    "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]"
    R"((\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$)";
inline constexpr const char* kDurationPattern = R"(^[+-]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$)";

// RFC 3339 with any offset. A fraction of a second is dropped.
std::optional<Time> parse_time(std::string_view text);
// As Go prints one: 2027-01-12 04:26:50.5 +0000 UTC.
std::optional<Time> parse_go_time(std::string_view text);
// UTC, as 2030-01-20T00:00:00Z.
std::string format_time(Time time);

// Go's syntax: 720h, 1h30m, 1.5h, 2000ms.
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);
// In the largest of h, m and s that divides it.
std::string format_duration(std::chrono::seconds duration);

}  // namespace stackvend
