#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace stackvend {

using Time = std::chrono::sys_seconds;

// RFC 3339 with any offset. A fraction of a second is dropped.
std::optional<Time> parse_time(std::string_view text);
// UTC, as 2030-01-20T00:00:00Z.
std::string format_time(Time time);

// Go's syntax: 720h, 1h30m, 1.5h, 2000ms.
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);
// In the largest of h, m and s that divides it.
std::string format_duration(std::chrono::seconds duration);

}  // namespace stackvend
