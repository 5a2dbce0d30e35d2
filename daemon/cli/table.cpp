#include "daemon/cli/table.hpp"
#include <algorithm>
#include "daemon/support/printable.hpp"
#include "render/base/text.hpp"
#include "store/documents.hpp"

namespace stackvend {

std::string cell_of(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_primitive()) return store::to_text(value);
  if (value.contains("namespace") && value.contains("kind") && value.contains("name"))
    return join({value.at("namespace"), value.at("kind"), value.at("name")}, "/");
  std::vector<std::string> cells;
  for (const auto& [key, each] : value.items()) cells.push_back((value.is_object() ? key + "=" : "") + cell_of(each));
  return join(cells, "; ");
}

std::string format_table(const std::vector<TableRow>& rows) {
  std::vector<std::size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += row[i] + std::string(widths[i] - row[i].size() + 2, ' ');
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

namespace {

// A spreadsheet skips white space first. Some also take the full-width forms of these signs.
bool looks_like_formula(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of(' ');
  if (start == std::string_view::npos) return false;
  cell.remove_prefix(start);
  const auto signs = {"=", "+", "-", "@", "'", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  return std::ranges::any_of(signs, [&](const char* sign) { return cell.starts_with(sign); });
}

// Such as the ID 007 or the commit 12e345, which would lose digits, and 1-2 or 10:30, which would become dates.
bool looks_like_number(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of(" .($");
  return start != std::string_view::npos && cell[start] >= '0' && cell[start] <= '9' &&
         cell.find_first_not_of("0123456789eE+-.,:/%$() ") == std::string_view::npos;
}

std::string csv_cell(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r' || c == '\n'; }, ' ');
  text = printable(text);
  std::string cell = looks_like_formula(text) || looks_like_number(text) ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string format_csv(const std::vector<TableRow>& rows) {
  std::string text;
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += (i == 0 ? "" : ",") + csv_cell(row[i]);
    text += "\r\n";
  }
  return text;
}

}  // namespace stackvend
