#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stackvend {

// Decodes the code point at `at` and moves past it. On invalid UTF-8, moves one byte and returns nothing.
std::optional<char32_t> next_code_point(std::string_view text, std::size_t& at);
void append_utf8(std::string& text, char32_t code_point);
bool is_valid_utf8(std::string_view text);
std::size_t count_code_points(std::string_view text);  // of valid text

bool is_blank(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// "a, b, c and 4 more"
std::string join_some(const std::vector<std::string>& parts, std::size_t most = 3);
// Request text for a message: in quotes, on one line, escaped and cut short.
std::string in_quotes(std::string_view text);

// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);
// RE2 syntax, unanchored. `pattern` is ours or the policy's, never a request's.
bool matches(std::string_view text, const std::string& pattern);
bool is_pattern(const std::string& text);
// `*` and `?` stay within one path segment; `**` crosses them.
bool matches_glob(std::string_view path, std::string_view glob);
// Decimal digits only, above zero, within 64 bits.
std::optional<std::int64_t> positive_integer(std::string_view text);

// A name longer than `most` is cut, and ends in a hash of the whole.
std::string shortened(const std::string& name, std::size_t most);

// For an enum whose values have these words, in its order.
template <class Enum>
std::string_view word_of(Enum value, const auto& words) {
  return words.at(static_cast<std::size_t>(value));
}
template <class Enum>
std::optional<Enum> named(std::string_view word, const auto& words) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(static_cast<Enum>(found - words.begin()));
}

constexpr std::uint32_t fnv1a_32(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

constexpr std::uint64_t fnv1a_64(std::string_view text) {
  std::uint64_t hash = 14695981039346656037ULL;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211ULL;
  return hash;
}

// Eight hexadecimal digits, for the name of a child that stands for free text.
std::string short_hash(std::string_view text);
std::string sha256_hex(std::string_view text);

}  // namespace stackvend
