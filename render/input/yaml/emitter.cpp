#include <algorithm>
#include <array>
#include <format>

#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend {
namespace {

// Argo CD skips a file that holds this text anywhere, and then prunes its objects.
constexpr std::string_view kSkipMarker = "+argocd:skip-file-rendering";

bool has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// An allow-list: numbers, dates and every YAML indicator start with something other than a letter or a slash.
bool is_safe_unquoted(std::string_view text) {
  if (text.empty() || !(is_letter(text[0]) || text[0] == '/') || text.back() == ' ' || text.back() == ':') return false;
  const auto harmless = [](char c) {
    return is_letter(c) || (c >= '-' && c <= ':') || c == '_' || c == ' ' || c == '@';
  };
  if (!std::ranges::all_of(text, harmless) || text.find(": ") != std::string_view::npos) return false;
  static constexpr std::array kKeywords = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  return text.size() > 5 || std::ranges::find(kKeywords, lower_case(text)) == kKeywords.end();
}

bool is_printable(char32_t c) {
  return (c >= 0x20 && c < 0x7F) || (c > 0xA0 && c != 0x2028 && c != 0x2029 && c != 0xFEFF && (c | 1U) != 0xFFFF);
}

// Whether the text can stand between single quotes or in a block, where nothing can be escaped.
bool needs_no_escape(std::string_view text) {
  const auto ascii = std::ranges::find_if_not(text, [](char c) { return c >= ' ' && c <= '~'; });
  for (std::size_t at = ascii - text.begin(); at < text.size();) {
    const char32_t c = next_code_point(text, at).value_or(0);
    if (c != '\n' && !is_printable(c)) return false;
  }
  return text.find(kSkipMarker) == std::string_view::npos;
}

void write_double_quoted(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != kSkipMarker[0]; };
  out += '"';
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (const std::size_t plain = std::ranges::find_if_not(rest, is_plain) - rest.begin(); plain > 0) {
      out += rest.substr(0, plain);
      at += plain;
      continue;
    }
    const bool marker = text.substr(at).starts_with(kSkipMarker);
    const char32_t c = next_code_point(text, at).value_or(0xFFFD);
    if (c == '"' || c == '\\') out += '\\';
    if (c == '\n')
      out += "\\n";
    else if (marker || !is_printable(c))
      out += std::format("\\u{:04x}", static_cast<unsigned>(c));
    else
      append_utf8(out, c);
  }
  out += '"';
}

void write_string(std::string& out, std::string_view text) {
  if (is_safe_unquoted(text)) {
    out += text;
  } else if (has(text, '"') && !has(text, '\'') && !has(text, '\n') && needs_no_escape(text)) {
    out.append("'").append(text).append("'");
  } else {
    write_double_quoted(out, text);
  }
}

// Scripts and configuration read best as blocks. Space at the edges is where readers disagree, so that is quoted.
bool fits_a_block(std::string_view text) {
  return has(text, '\n') && text[0] != ' ' && text[0] != '\n' && !text.ends_with(' ') && !text.ends_with("\n\n") &&
         text.find(" \n") == std::string_view::npos && needs_no_escape(text);
}

void write_block(std::string& out, std::string_view text, std::size_t indent) {
  const bool final_newline = text.ends_with('\n');
  out += final_newline ? "|" : "|-";
  for (const std::string& line : split(text.substr(0, text.size() - (final_newline ? 1 : 0)), '\n')) {
    out += '\n';
    if (!line.empty()) out.append(indent, ' ').append(line);
  }
}

void write_leaf(std::string& out, const Json& value, std::size_t indent) {
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (indent > 0 && fits_a_block(text))
      write_block(out, text, indent);
    else
      write_string(out, text);
  } else {
    std::string text = value.dump();
    // YAML 1.1 reads 1e-07 as a string: its floats need a point.
    if (value.is_number_float() && text.find('.') == std::string::npos && text.find('e') != std::string::npos)
      text.insert(text.find('e'), ".0");
    out += text;
  }
  out += '\n';
}

void write_key(std::string& out, std::string_view key, std::size_t indent) {
  // Readers look only 1024 characters ahead for the colon, so a longer key is announced.
  constexpr std::size_t kLongestImplicitKey = 1000;
  const std::size_t start = out.size();
  write_string(out, key);
  if (out.size() - start > kLongestImplicitKey) out.insert(start, "? ").append("\n").append(indent, ' ');
  out += ':';
}

bool is_leaf(const Json& value) { return !value.is_structured() || value.empty(); }

// The first line continues whatever `out` ends in.
void write_value(std::string& out, const Json& value, std::size_t indent) {
  if (is_leaf(value)) return write_leaf(out, value, indent);
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    if (entry != value.begin()) out.append(indent, ' ');
    if (value.is_array()) {
      out += "- ";
    } else {
      write_key(out, entry.key(), indent);
      if (is_leaf(*entry))
        out += ' ';
      else
        out.append("\n").append(indent + 2, ' ');
    }
    write_value(out, *entry, indent + 2);
  }
}

}  // namespace

std::string emit_yaml(const Json& value) {
  constexpr std::size_t kUsualSize = 1024;
  std::string out;
  out.reserve(kUsualSize);
  write_value(out, value, 0);
  return out;
}

}  // namespace stackvend
