#include "render/input/yaml/decode.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/input/yaml/fault.hpp"

namespace stackvend {
namespace {

using namespace std::string_view_literals;

enum class Encoding { Utf8, Utf16Little, Utf16Big, Utf32 };

// Without a mark, the zero bytes of the first character tell: YAML and JSON start in ASCII.
Encoding detect(std::string_view bytes) {
  if (bytes.size() >= 4 && (bytes.starts_with("\0\0"sv) != (bytes.substr(2, 2) == "\0\0"sv))) return Encoding::Utf32;
  if (bytes.starts_with("\xFF\xFE")) return Encoding::Utf16Little;
  if (bytes.starts_with("\xFE\xFF")) return Encoding::Utf16Big;
  if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return Encoding::Utf8;
  return bytes[0] == 0 ? Encoding::Utf16Big : Encoding::Utf16Little;
}

std::optional<char32_t> next_utf16(std::string_view bytes, std::size_t& at, Encoding encoding) {
  const auto unit = [&]() -> std::optional<char32_t> {
    if (bytes.size() - at < 2) return std::nullopt;
    const char32_t first = static_cast<unsigned char>(bytes[at]), second = static_cast<unsigned char>(bytes[at + 1]);
    at += 2;
    return encoding == Encoding::Utf16Big ? first << 8U | second : second << 8U | first;
  };
  const std::optional<char32_t> high = unit();
  if (!high || *high < 0xD800 || *high > 0xDFFF) return high;
  const std::optional<char32_t> low = unit();
  return low ? join_surrogates(*high, *low) : std::nullopt;
}

bool is_control(char32_t c) {
  return (c < 0x20 && c != '\t' && c != '\n' && c != '\r') || (c >= 0x7F && c < 0xA0) || c == 0xFFFE || c == 0xFFFF;
}

Fault bad_encoding(std::string message) { return {"InvalidEncoding", std::move(message), "Save the file as UTF-8."}; }

Fault control_character(char32_t c) {
  const auto number = static_cast<unsigned>(c);
  return {"ControlCharacter", std::format("the control character U+{:04X} cannot stand in a file", number),
          std::format("Remove it, or write it as \\u{:04x} between double quotes.", number)};
}

}  // namespace

std::optional<char32_t> join_surrogates(char32_t high, char32_t low) {
  if (high < 0xD800 || high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return std::nullopt;
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

std::string decode_text(std::string_view bytes) {
  const Encoding encoding = detect(bytes);
  if (encoding == Encoding::Utf32) fail_at("", 0, bad_encoding("the file is UTF-32, or is not text"));
  const bool utf8 = encoding == Encoding::Utf8;
  std::string text;
  text.reserve(bytes.size());
  char32_t previous = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::optional<char32_t> c = utf8 ? next_code_point(bytes, at) : next_utf16(bytes, at, encoding);
    if (!c) fail_at(text, text.size(), bad_encoding(std::format("this text is not valid UTF-{}", utf8 ? 8 : 16)));
    if (is_control(*c)) fail_at(text, text.size(), control_character(*c));
    // Files that were joined keep their marks, each at the start of a line.
    const bool mark = *c == 0xFEFF && (text.empty() || text.back() == '\n');
    if (!mark && (*c != '\n' || previous != '\r')) append_utf8(text, *c == '\r' ? U'\n' : *c);
    previous = *c;
  }
  return text;
}

}  // namespace stackvend
