#include "render/generate/documents.hpp"

#include <format>

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"

namespace stackvend {
namespace {

using Type = Field::Type;

constexpr const char* kNotice = "<!-- Written by `stackvend schema --format markdown`. Do not edit. -->\n\n";
constexpr const char* kTableHead = "| Field | Type | Default | Rules | Meaning |\n|---|---|---|---|---|\n";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (std::string_view("\\|<*[`").find(c) != std::string_view::npos) result += '\\';
    result += c == '\n' ? ' ' : c;
  }
  return result;
}

std::string code(const Json& value) {
  const bool plain = value.is_string() && !value.get_ref<const std::string&>().empty();
  return "`" + join(split(plain ? value.get<std::string>() : value.dump(), '|'), "\\|") + "`";
}

bool is_collection(const Field& field) { return field.type == Type::List || field.type == Type::Map; }

std::string type_in_words(const Field& field) {
  static const std::map<Type, std::string> words{
      {Type::Text, "string"},        {Type::Flag, "boolean"},      {Type::Integer, "integer"},
      {Type::Number, "number"},      {Type::Duration, "duration"}, {Type::Object, "object"},
      {Type::Time, "RFC 3339 time"}, {Type::List, "list of "},     {Type::Map, "map of "},
      {Type::Anything, "any"},       {Type::Ignored, "any"},       {Type::Forbidden, "refused"}};
  return words.at(field.type) + (is_collection(field) ? type_in_words(field.element()) : "");
}

std::string bounds_with_unit(const Field& field) {
  const std::string unit = field.type == Type::Text ? "length " : field.type == Type::List ? "count " : "";
  if (field.least && field.most) return std::format("{}{:.15g} to {:.15g}", unit, *field.least, *field.most);
  if (field.least) return std::format("{}at least {:.15g}", unit, *field.least);
  return field.most ? std::format("{}at most {:.15g}", unit, *field.most) : "";
}

std::string rules_in_words(const Field& field) {
  std::vector<std::string> choices, rules{bounds_with_unit(field), escaped(field.pattern_in_words)};
  choices.reserve(field.choices.size());
  for (const std::string& choice : field.choices) choices.push_back(code(choice));
  rules.push_back(join(choices, ", "));
  if (field.is_distinct) rules.emplace_back("no repeats");
  if (!field.unique_key.empty()) rules.push_back("unique by " + code(field.unique_key));
  if (field.is_null_refused) rules.emplace_back("not null");
  if (field.change == Field::Change::Never) rules.emplace_back("immutable");
  if (field.change == Field::Change::NeverOnceSet) rules.emplace_back("immutable once set");
  if (is_collection(field))
    if (const std::string each = rules_in_words(field.element()); !each.empty()) rules.push_back("each: " + each);
  std::erase(rules, "");
  return join(rules, "; ");
}

std::string default_in_words(const Field& field) {
  if (field.fallback) return field.type == Type::Object ? "" : code(*field.fallback);
  return field.is_required ? "required" : "";
}

std::string rows(const Field& field, const std::string& path);

std::string rows_inside(const Field& field, const std::string& path) {
  if (is_collection(field)) return rows_inside(field.element(), path + (field.type == Type::List ? "[]" : ".*"));
  std::string text;
  for (const Field& member : field.members) text += rows(member, path.empty() ? member.name : path + "." + member.name);
  return text;
}

std::string rows(const Field& field, const std::string& path) {
  return std::format("| `{}` | {} | {} | {} | {} |\n", path, type_in_words(field), default_in_words(field),
                     rules_in_words(field), escaped(field.description)) +
         rows_inside(field, path);
}

std::string merging_in_words(const PolicySection& section) {
  using enum PolicySection::Shape;
  if (section.shape == Single) return "Maps from several files unite; any other value must be equal in each.";
  if (section.shape == Concatenated) return "Lists from several files are joined.";
  return std::string("Entries from several files unite; one that is given twice must be equal.") +
         (section.shape == ListOrMap ? " It may also be a map from " + code(section.field.unique_key) + " to entry."
                                     : "");
}

std::string policy_tables(Field heading) {
  std::erase_if(heading.members, [](const Field& member) { return member.name == "spec"; });
  std::string text = kTableHead + rows_inside(heading, "");
  for (const PolicySection* section : policy_sections())
    text += std::format("\n## {}\n\n{}\n\n{}{}", section->key(), merging_in_words(*section), kTableHead,
                        rows(section->field, "spec." + section->key()));
  return text;
}

}  // namespace

std::string reference_page(const DocumentType& type) {
  return std::format(
      "{}# {}\n\n{}\n\nA field is required only where the object around it is given. Null counts as left out.\n\n{}",
      kNotice, type.kind, escaped(type.root.description),
      type.is_policy ? policy_tables(type.root) : kTableHead + rows_inside(type.root, ""));
}

std::string reference_index(const std::vector<DocumentType>& types) {
  std::string text = std::string(kNotice) + "# Field reference\n\n| Kind | Purpose |\n|---|---|\n";
  for (const DocumentType& type : types)
    text += std::format("| [{0}]({0}.md) | {1} |\n", type.kind, escaped(type.root.description));
  return text;
}

}  // namespace stackvend
