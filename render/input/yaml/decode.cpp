#include "render/input/yaml/prescan.hpp"

#include <utf8.h>
#include <format>

#include "render/base/text.hpp"
#include "render/input/yaml/fault.hpp"
#include "render/input/yaml/text_forms.hpp"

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

// As much of it as is valid, and whether that is all.
std::pair<std::string, bool> as_utf8(std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::Utf8) {
    const std::size_t invalid = utf8::find_invalid(bytes);
    return {std::string(bytes.substr(0, invalid)), invalid == std::string_view::npos};
  }
  const std::size_t high = encoding == Encoding::Utf16Big ? 0 : 1;
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) << 8U |
                                   static_cast<unsigned char>(bytes[at + 1 - high]));
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return {text, bytes.size() % 2 == 0};
  } catch (const utf8::exception&) {
    return {text, false};
  }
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

std::string decode_text(std::string_view bytes) {
  const Encoding encoding = detect(bytes);
  if (encoding == Encoding::Utf32) fail_at("", 0, bad_encoding("the file is UTF-32, or is not text"));
  const auto [valid, whole] = as_utf8(bytes, encoding);
  std::string text;
  text.reserve(bytes.size());
  char32_t previous = 0;
  for (auto at = valid.begin(); at != valid.end();) {
    const char32_t c = utf8::unchecked::next(at);
    if (is_control(c)) fail_at(text, text.size(), control_character(c));
    // Files that were joined keep their marks, each at the start of a line.
    const bool mark = c == 0xFEFF && (text.empty() || text.back() == '\n');
    if (!mark && (c != '\n' || previous != '\r')) append_utf8(text, c == '\r' ? U'\n' : c);
    previous = c;
  }
  if (!whole)
    fail_at(text, text.size(),
            bad_encoding(std::format("this text is not valid UTF-{}", encoding == Encoding::Utf8 ? 8 : 16)));
  return text;
}

std::string as_plain_text(std::string_view bytes) try { return decode_text(bytes); } catch (const PlacedFault&) {
  return std::string(bytes);
}

}  // namespace stackvend
