#include "render/base/text.hpp"
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <openssl/sha.h>
#include <re2/re2.h>
#include <utf8.h>
#include <charconv>
#include <format>
#include <map>
#include <numeric>

namespace stackvend {
namespace {

// Counts a swap of neighbours as one edit, as it is the commonest slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string without_case_or_separators(std::string_view word) {
  std::string folded = lower_case(word);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return folded;
}

}  // namespace

std::optional<char32_t> next_code_point(std::string_view text, std::size_t& at) {
  const std::string_view next = text.substr(at++, 4);
  if (absl::ascii_isascii(next.front())) return next.front();
  if (utf8::find_invalid(next) == 0) return std::nullopt;
  const auto* end = next.begin();
  const char32_t code_point = utf8::unchecked::next(end);
  at += end - next.begin() - 1;
  return code_point;
}

void append_utf8(std::string& text, char32_t code_point) {
  utf8::unchecked::append(code_point, std::back_inserter(text));
}

bool is_valid_utf8(std::string_view text) { return utf8::is_valid(text); }

std::size_t count_code_points(std::string_view text) { return utf8::distance(text.begin(), text.end()); }

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n\v\f") == std::string_view::npos; }

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(text); }

std::vector<std::string> split(std::string_view text, char separator) { return absl::StrSplit(text, separator); }

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return absl::StrJoin(parts, separator);
}

std::string join_some(const std::vector<std::string>& parts, std::size_t most) {
  if (parts.size() <= most) return join(parts, ", ");
  const std::vector<std::string> first(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(most));
  return std::format("{} and {} more", join(first, ", "), parts.size() - most);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kMostBytes = 120;
  std::string shown = "\"";
  std::size_t at = 0;
  while (at < text.size() && shown.size() < kMostBytes) {
    const char32_t c = next_code_point(text, at).value_or(0xFFFD);
    const bool invisible = c < 0x20 || (c >= 0x7F && c <= 0xA0) || (c >= 0x200B && c <= 0x200F) ||
                           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2060 && c <= 0x2069) || c == 0xFEFF;
    if (c == '"' || c == '\\') shown += '\\';
    if (invisible)
      shown += std::format("\\u{:04x}", static_cast<unsigned>(c));
    else
      append_utf8(shown, c);
  }
  return shown + (at < text.size() ? "...\"" : "\"");
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
  if (word.size() > 256) return std::nullopt;
  const std::string folded = without_case_or_separators(word);
  std::size_t bound = std::clamp<std::size_t>(folded.size() / 3, 1, 3) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(folded, without_case_or_separators(candidate));
    if (distance >= bound) continue;
    bound = distance;
    best = candidate;
  }
  return best;
}

bool matches(std::string_view text, const std::string& pattern) {
  thread_local std::map<std::string, RE2> compiled;
  return RE2::PartialMatch(text, compiled.try_emplace(pattern, pattern).first->second);
}

bool is_pattern(const std::string& text) { return RE2(text, RE2::Quiet).ok(); }

bool matches_glob(std::string_view path, std::string_view glob) {
  // reached[n]: the glob so far can match the first n bytes of the path.
  std::vector<char> reached(path.size() + 1, 0);
  reached[0] = 1;
  for (std::size_t g = 0; g < glob.size(); ++g) {
    if (glob[g] == '*') {
      const bool crosses = glob.substr(g).starts_with("**");
      if (crosses) ++g;
      for (std::size_t n = 1; n <= path.size(); ++n)
        if (reached[n - 1] && (crosses || path[n - 1] != '/')) reached[n] = 1;
      continue;
    }
    for (std::size_t n = path.size(); n > 0; --n)
      reached[n] = static_cast<char>(reached[n - 1] && (glob[g] == '?' ? path[n - 1] != '/' : path[n - 1] == glob[g]));
    reached[0] = 0;
  }
  return reached.back() != 0;
}

std::optional<std::int64_t> positive_integer(std::string_view text) {
  std::int64_t value = 0;
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc() || end != last || value <= 0) return std::nullopt;
  return value;
}

std::string shortened(const std::string& name, std::size_t most) {
  if (name.size() <= most) return name;
  constexpr std::size_t kHashDigits = 12;
  std::string start = name.substr(0, most - kHashDigits - 1);
  while (start.ends_with('.') || start.ends_with('-')) start.pop_back();
  return start + "-" + sha256_hex(name).substr(0, kHashDigits);
}

std::string short_hash(std::string_view text) { return std::format("{:08x}", fnv1a_32(text)); }

std::string sha256_hex(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace stackvend
