#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Structured logs on stderr, safe from any thread. The message is a fixed phrase; what varies goes in fields.
namespace stackvend::log {

enum class Level { Debug, Info, Warning, Error };
enum class Format { Text, Json };

using Fields = std::vector<std::pair<std::string, std::string>>;

void configure(Level level, Format format);
void write(Level level, std::string_view message, const Fields& fields);

inline void debug(std::string_view message, const Fields& fields = {}) { write(Level::Debug, message, fields); }
inline void info(std::string_view message, const Fields& fields = {}) { write(Level::Info, message, fields); }
inline void warning(std::string_view message, const Fields& fields = {}) { write(Level::Warning, message, fields); }
inline void error(std::string_view message, const Fields& fields = {}) { write(Level::Error, message, fields); }

}  // namespace stackvend::log

namespace stackvend {

// One line on standard error, if that is a terminal and the job is large. It is erased at the end. For any thread.
void show_progress(std::size_t done, std::size_t total);

}  // namespace stackvend
