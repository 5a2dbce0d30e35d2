#include "render/input/yaml/prescan.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <utility>
#include <vector>

#include "render/input/yaml/fault.hpp"

namespace stackvend {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\0'; }
bool is_flow_indicator(char c) { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}'; }

// The code point that two UTF-16 units stand for, if they are a pair.
std::optional<char32_t> join_surrogates(char32_t high, char32_t low) {
  if (high < 0xD800 || high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return std::nullopt;
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

// The unit of a \uXXXX escape at the start of `text`; 0 if there is none.
char32_t escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  const char* last = &text[5] + 1;
  return std::from_chars(&text[2], last, unit, 16).ptr == last ? unit : 0;
}

// Finds where tokens start and end, and leaves their grammar to the parser.
class Prescan {
 public:
  Prescan(std::string& text, const ReadLimits& limits) : text_(text), limits_(limits) {}

  void run() {
    is_json_ = std::string_view("{[/").find(text_[skip(0, " \t\n")]) != std::string_view::npos;
    start_line();
    while (at_ < text_.size()) step();
    end_document();
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::string_view from(std::size_t offset) const { return std::string_view(text_).substr(offset); }
  std::size_t skip(std::size_t offset, const char* characters) const {
    return std::min(text_.find_first_not_of(characters, offset), text_.size());
  }
  std::size_t line_end(std::size_t offset) const { return std::min(text_.find('\n', offset), text_.size()); }
  bool in_flow() const { return !brackets_.empty(); }

  bool is_document_marker(std::size_t line) const {
    return (from(line).starts_with("---") || from(line).starts_with("...")) && is_space(text_[line + 3]);
  }
  // Whether the line is blank, or indented far enough to go on with the current value.
  bool continues_value(std::size_t line) const {
    return text_[skip(line, " \t")] == '\n' || skip(line, " ") - line >= value_indent_;
  }

  void step() {
    const char c = peek();
    if (c == '\n') {
      ++at_;
      start_line();
    } else if (c == ' ' || c == '\t') {
      ++at_;
    } else if (c == '#' || (c == '%' && at_ == line_)) {
      at_ = line_end(at_);
    } else {
      if (!in_flow() && std::exchange(entry_starts_, false)) entry_column_ = at_ - line_;
      token(c);
    }
  }

  void start_line() {
    line_ = at_;
    entry_starts_ = true;
    if (from(at_).starts_with("<<<<<<<") || from(at_).starts_with(">>>>>>>") || from(at_).starts_with("=======\n"))
      fail_at(text_, at_,
              {"ConflictMarker", "this line is left over from a merge conflict",
               "Keep one side of the conflict and remove the marker lines."});
    if (from(skip(at_, " ")).starts_with("```"))
      fail_at(text_, at_,
              {"MarkdownFence", "this line is a fence from a Markdown code block",
               "Remove the lines of backticks above and below the request."});
    if (from(skip(at_, " ")).starts_with(kNoBreakSpace)) refuse_no_break_space(skip(at_, " "));
    if (is_document_marker(at_)) {
      end_document();
      if (peek() == '-' && ++documents_ > limits_.documents)
        fail_at(text_, at_,
                {"TooManyDocuments", std::format("the file holds more than {} documents", limits_.documents),
                 "Split the file."});
      at_ += 3;
    } else if (!in_flow()) {
      refuse_tab_indent();
    }
  }

  void refuse_no_break_space(std::size_t offset) const {
    fail_at(text_, offset,
            {"NoBreakSpace", "this is a no-break space, as web pages and chats leave them, which YAML takes for text",
             "Type an ordinary space in its place."});
  }

  void refuse_json_comment() const {
    if (is_json_ && (from(at_).starts_with("//") || from(at_).starts_with("/*")) && (at_ == 0 || text_[at_ - 1] != ':'))
      fail_at(text_, at_, {"JsonComment", "JSON has no comments", "Remove it, or start it with # in a .yaml file."});
  }

  void refuse_tab_indent() const {
    const std::size_t tab = skip(at_, " ");
    if (text_[tab] != '\t') return;
    const char first = text_[skip(tab, " \t")];
    const bool json = value_indent_ == 0 && (first == '{' || first == '[');
    if (!is_space(first) && first != '#' && !json)
      fail_at(text_, tab,
              {"TabIndent", "this line is indented with a tab", "Indent with spaces; YAML allows no tabs."});
  }

  void end_document() {
    if (in_flow())
      fail_at(text_, brackets_.back(),
              {"UnclosedBracket", "this bracket is never closed", "Close it, or put the value in quotes."});
    value_indent_ = 0;
  }

  void token(char c) {
    const bool after_quote = std::exchange(after_quote_, false);
    if (c == '[' || c == '{') return open_bracket();
    if (c == '"' || c == '\'') return quoted(c);
    if (c == ']' || c == '}') return close_bracket();
    if (c == ',' || (c == ':' && in_flow() && after_quote)) {
      ++at_;
    } else if ((c == '-' || c == '?' || c == ':') && is_space(peek(1))) {
      if (!in_flow()) value_indent_ = entry_column_ + 1;
      entry_starts_ = true;
      ++at_;
    } else if (c == '&' || c == '*' || c == '!') {
      if (c == '*') count_value();
      while (!is_space(peek()) && !(in_flow() && is_flow_indicator(peek()))) ++at_;
    } else if ((c == '|' || c == '>') && !in_flow()) {
      count_value();
      skip_continuation();
    } else {
      plain();
    }
  }

  void count_value() {
    if (++values_ > limits_.nodes) fail_at(text_, at_, too_many_nodes(limits_));
  }

  void open_bracket() {
    count_value();
    if (brackets_.size() == limits_.depth) fail_at(text_, at_, nested_too_deep(limits_));
    brackets_.push_back(at_++);
  }

  void close_bracket() {
    if (in_flow()) brackets_.pop_back();
    ++at_;
  }

  void plain() {
    count_value();
    refuse_json_comment();
    bool may_be_key = !in_flow() && skip(line_, " -") == at_;
    for (++at_; at_ < text_.size(); ++at_) {
      const char c = peek();
      if (c == '/' && is_space(text_[at_ - 1])) refuse_json_comment();
      if (c == ':' && may_be_key && from(at_ + 1).starts_with(kNoBreakSpace)) refuse_no_break_space(at_ + 1);
      may_be_key = may_be_key && c != ' ';
      if ((c == ':' && is_space(peek(1))) || (c == '#' && is_space(text_[at_ - 1]))) return;
      if (in_flow() && (is_flow_indicator(c) || (c == '\n' && is_document_marker(at_ + 1)))) return;
      if (!in_flow() && c == '\n') return skip_continuation();
    }
  }

  // Moves to the end of the last line of a block or an unquoted value.
  void skip_continuation() {
    at_ = line_end(at_);
    while (at_ < text_.size() && !is_document_marker(at_ + 1) && continues_value(at_ + 1)) at_ = line_end(at_ + 1);
  }

  // A quote whose text runs out of its own entry is taken as unclosed, even if a later quote would close it.
  void quoted(char quote) {
    count_value();
    const std::size_t start = at_++;
    for (; peek() != quote || (quote == '\'' && peek(1) == '\''); ++at_) {
      const char c = peek();
      if (c == '\0' || (c == '\n' && (is_document_marker(at_ + 1) || (!in_flow() && !continues_value(at_ + 1)))))
        fail_at(text_, start,
                {"UnclosedQuote", "this quote is never closed",
                 "Close it. If the text goes on in the next lines, indent them further than its key."});
      if (c == quote || (quote == '"' && c == '\\' && peek(1) != '\n')) ++at_;
    }
    ++at_;
    if (quote == '"') respell_surrogates(start);
    if (in_flow()) pull_up_colon();
    after_quote_ = true;
  }

  // JSON writes an emoji as two escapes, YAML as one. The spaces that are saved go behind the closing quote.
  void respell_surrogates(std::size_t start) {
    const std::string_view old = from(start).substr(0, at_ - start);
    if (old.find("\\u") == std::string_view::npos) return;
    std::string respelt;
    for (std::size_t i = 0; i < old.size();) {
      const char32_t high = escaped_unit(old.substr(i));
      const auto joined = high == 0 ? std::nullopt : join_surrogates(high, escaped_unit(old.substr(i + 6)));
      const std::size_t length = joined ? 12 : old[i] == '\\' ? 2 : 1;
      if (joined)
        respelt += std::format("\\U{:08x}", static_cast<unsigned>(*joined));
      else
        respelt += old.substr(i, length);
      i += length;
    }
    respelt.resize(old.size(), ' ');
    text_.replace(start, respelt.size(), respelt);
  }

  // JSON may break the line between a key and its colon; yaml-cpp may not.
  void pull_up_colon() {
    const std::size_t next = skip(at_, " \t\n");
    if (text_[next] != ':' || next == at_) return;
    text_[at_] = std::exchange(text_[next], text_[at_] == '\n' ? '\n' : ' ');
  }

  std::string& text_;
  const ReadLimits& limits_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;          // where the current line starts
  std::size_t entry_column_ = 0;  // of the latest key or dash
  std::size_t value_indent_ = 0;  // the least indentation of a line that belongs to that entry's value
  bool is_json_ = false;
  bool entry_starts_ = true;
  bool after_quote_ = false;
  std::size_t values_ = 0;
  std::size_t documents_ = 0;
  std::vector<std::size_t> brackets_;  // where the open ones are
};

}  // namespace

void prescan_text(std::string& text, const ReadLimits& limits) { Prescan(text, limits).run(); }

}  // namespace stackvend
