#include "daemon/support/printable.hpp"

#include <format>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::size_t skip(std::string_view text, std::size_t at, std::size_t characters) {
  for (; characters > 0 && at < text.size(); --characters) next_code_point(text, at);
  return at;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_code_point(text, at).value_or(0);
    append_utf8(shown, c == U'\t' ? U' ' : is_control(c) ? U'\uFFFD' : c);
  }
  return shown;
}

std::string excerpt(std::string_view text, std::size_t first, std::size_t most) {
  const std::size_t begin = skip(text, 0, first), end = skip(text, begin, most);
  return std::format("{}{}{}", begin > 0 ? "…" : "", text.substr(begin, end - begin), end < text.size() ? "…" : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace stackvend
