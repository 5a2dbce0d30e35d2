#include "daemon/support/log.hpp"
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <format>
#include "render/base/json.hpp"

namespace stackvend::log {
namespace {

std::atomic<Format> current_format = Format::Text;

spdlog::logger& logger() {
  static const auto instance = [] {
    auto made = std::make_shared<spdlog::logger>("stackvend", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  return *instance;
}

spdlog::level::level_enum native(Level level) {
  switch (level) {
    case Level::Debug:
      return spdlog::level::debug;
    case Level::Info:
      return spdlog::level::info;
    case Level::Warning:
      return spdlog::level::warn;
    case Level::Error:
      break;
  }
  return spdlog::level::err;
}

// Values can come from a remote or a request, so none may start a line or drive a terminal.
std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

bool is_bare_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f && c != '"' && c != '='; });
}

std::string text_line(std::string_view message, const Fields& fields) {
  std::string line(message);
  for (const auto& [key, value] : fields) line += " " + key + "=" + (is_bare_word(value) ? value : json_string(value));
  return line;
}

std::string json_members(std::string_view message, const Fields& fields) {
  std::string line = "\"message\":" + json_string(message);
  for (const auto& [key, value] : fields) line += "," + json_string(key) + ":" + json_string(value);
  return line;
}

}  // namespace

void configure(Level level, Format format) {
  current_format = format;
  logger().set_level(native(level));
  if (format == Format::Json)
    logger().set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})", spdlog::pattern_time_type::utc);
}

void write(Level level, std::string_view message, const Fields& fields) {
  if (!logger().should_log(native(level))) return;
  const std::string line = current_format == Format::Json ? json_members(message, fields) : text_line(message, fields);
  logger().log(native(level), spdlog::string_view_t(line));
}

}  // namespace stackvend::log

namespace stackvend {

void show_progress(std::size_t done, std::size_t total) {
  constexpr std::size_t kFewest = 500;
  constexpr std::size_t kStep = 100;
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal || total < kFewest || (done % kStep != 0 && done != total)) return;
  std::fputs(done == total ? "\r\033[K" : std::format("\rDeciding: {} of {}", done, total).c_str(), stderr);
}

}  // namespace stackvend
