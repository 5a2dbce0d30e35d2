#include "daemon/review/formats.hpp"

#include <algorithm>
#include <format>

#include "daemon/support/printable.hpp"
#include "render/base/text.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kExcerptWidth = 100;

// Judged on the whole text: one line of JSON holds every field, and a file that does not parse has no fields at all.
bool may_hold_secret(const std::string& text) {
  return matches(text, R"(\bSecret\b|stringData|PRIVATE KEY|://\S*@)") ||
         matches(text, R"((?i)(secret|password|token|(api|private)_?key|authorization)["']?\s*[:=])");
}

class SourceLines {
 public:
  SourceLines(const Tree& source, const Diagnostics& diagnostics) : source_(source) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.code != "ForbiddenField" && diagnostic.code.find("Secret") == std::string::npos) continue;
      files_[diagnostic.where.file];
      for (const Related& related : diagnostic.related) files_[related.where.file];
    }
  }

  // Empty if the line must not or cannot be shown.
  std::optional<std::string> at(const Location& where) {
    const auto [file, is_new] = files_.try_emplace(where.file);
    if (is_new) file->second = read(where.file);
    if (where.line < 1 || static_cast<std::size_t>(where.line) > file->second.size()) return std::nullopt;
    std::string_view line = file->second[where.line - 1];
    if (line.ends_with('\r')) line.remove_suffix(1);
    return printable(line);
  }

 private:
  std::vector<std::string> read(const std::string& path) const {
    const std::optional<Entry> file = source_.find(path);
    if (!file || file->type != EntryType::File || source_.size(*file) > ReadLimits().file_bytes) return {};
    std::string text = source_.read(*file);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (!is_valid_utf8(text) || text.find('\0') != std::string::npos || may_hold_secret(text)) return {};
    return split(text, '\n');
  }

  const Tree& source_;
  std::map<std::string, std::vector<std::string>> files_;  // no lines for a file that is not shown
};

class TerminalReport {
 public:
  TerminalReport(const Tree& source, const Diagnostics& diagnostics, bool colour)
      : lines_(source, diagnostics), colour_(colour) {}

  std::string describe(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::Error;
    const char* tone = error ? kRed : kYellow;
    std::string text = paint(kBold, to_string(diagnostic.where) + ":") + " " +
                       paint(tone, error ? "error:" : "warning:") + " " +
                       printable((diagnostic.field.empty() ? "" : diagnostic.field + ": ") + diagnostic.message) +
                       " [" + diagnostic.code + "]\n" + quote(diagnostic.where, tone);
    for (const auto& [where, note] : diagnostic.related)
      text += "  " + paint(kBold, to_string(where) + ":") + " " + printable(note) + "\n" + quote(where, kCyan);
    if (!diagnostic.remedy.empty()) text += "  " + paint(kCyan, "fix:") + " " + printable(diagnostic.remedy) + "\n";
    return text + "\n";
  }

  std::string describe(const std::string& hold) const { return paint(kRed, "held:") + " " + printable(hold) + "\n"; }

 private:
  static constexpr const char* kBold = "1";
  static constexpr const char* kRed = "1;31";
  static constexpr const char* kYellow = "1;33";
  static constexpr const char* kCyan = "1;36";

  std::string paint(const char* tone, const std::string& text) const {
    return colour_ ? std::format("\x1b[{}m{}\x1b[0m", tone, printable(text)) : printable(text);
  }

  std::string quote(const Location& where, const char* tone) {
    const std::optional<std::string> line = lines_.at(where);
    if (!line) return "";
    const std::size_t column = std::min<std::size_t>(std::max(where.column, 1) - 1, count_code_points(*line));
    const std::size_t first = column < kExcerptWidth - 20 ? 0 : column - (kExcerptWidth / 2);
    const std::string indent(column - first + (first > 0 ? 1 : 0), ' ');
    return std::format("{:>7} | {}\n        | {}{}\n", where.line, excerpt(*line, first, kExcerptWidth), indent,
                       paint(tone, "^"));
  }

  SourceLines lines_;
  bool colour_;
};

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text)
    if (special.find(c) == std::string_view::npos)
      result += c;
    else
      result += std::format("%{:02X}", static_cast<int>(c));
  return result;
}

std::string as_data(std::string_view text) { return escaped(text, "%\r\n"); }
std::string as_property(std::string_view text) { return escaped(text, "%\r\n:,"); }

std::string annotation(std::string_view level, const std::string& prefix, const Location& where,
                       const std::string& title, const std::string& message) {
  return std::format("::{} file={},line={},col={},title={}::{}\n", level, as_property(prefix + where.file),
                     std::max(where.line, 1), std::max(where.column, 1), as_property(title), as_data(message));
}

std::size_t count(const PassResult& result, Severity severity) {
  return std::ranges::count(result.diagnostics, severity, &Diagnostic::severity);
}

}  // namespace

std::string problems_as_lines(const Diagnostics& diagnostics, const std::vector<std::string>& holds) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += printable(to_string(diagnostic)) + "\n";
  for (const std::string& hold : holds) text += "held: " + printable(hold) + "\n";
  return text;
}

std::string problems_for_terminal(const PassResult& result, const Tree& source, bool colour) {
  TerminalReport report(source, result.diagnostics, colour);
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += report.describe(diagnostic);
  for (const std::string& hold : result.holds) text += report.describe(hold);
  return text;
}

std::string problems_as_annotations(const PassResult& result, const std::string& prefix) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    const std::string fault = (diagnostic.field.empty() ? "" : diagnostic.field + ": ") + diagnostic.message + ".";
    std::string message = fault + (diagnostic.remedy.empty() ? "" : "\n" + diagnostic.remedy);
    for (const auto& [where, note] : diagnostic.related) message += "\n" + prefix + to_string(where) + ": " + note;
    text += annotation(diagnostic.severity == Severity::Error ? "error" : "warning", prefix, diagnostic.where,
                       diagnostic.code, message);
    // The pull request may touch only the related file.
    for (const auto& [where, note] : diagnostic.related)
      text += annotation("notice", prefix, where, diagnostic.code,
                         std::format("{}\n{}{}: {}", note, prefix, to_string(diagnostic.where), fault));
  }
  for (const std::string& hold : result.holds) text += "::error title=Held::" + as_data(hold) + "\n";
  return text;
}

Json check_as_json(const PassResult& result) {
  Json diagnostics = Json::array();
  for (const Diagnostic& diagnostic : result.diagnostics) diagnostics.push_back(as_json(diagnostic));
  return {{"ok", !result.refused()},
          {"requests", result.requests.size()},
          {"errors", count(result, Severity::Error)},
          {"warnings", count(result, Severity::Warning)},
          {"diagnostics", std::move(diagnostics)},
          {"holds", result.holds}};
}

std::string check_summary(const PassResult& result) {
  return std::format("{} checked: {}, {}{}\n", counted(result.requests.size(), "request"),
                     counted(count(result, Severity::Error), "error"),
                     counted(count(result, Severity::Warning), "warning"),
                     result.holds.empty() ? "" : ", " + counted(result.holds.size(), "hold"));
}

}  // namespace stackvend
