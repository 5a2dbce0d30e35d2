#include "render/input/fields/findings.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

bool is_within(std::string_view inner, std::string_view outer) {
  return !outer.empty() && inner.starts_with(outer) &&
         (inner.size() == outer.size() || inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

bool is_schema_error(const Diagnostic& diagnostic) {
  for (const char* code : {"WrongType", "MissingField", "InvalidValue", "NotAllowed", "OutOfRange"})
    if (diagnostic.code == code) return true;
  return false;
}

}  // namespace

void Findings::error(std::string code, std::string field, std::string message, std::string remedy,
                     std::vector<Related> related) {
  field = as_written(field);
  if (std::ranges::any_of(all_, [&](const Diagnostic& d) { return is_schema_error(d) && is_within(field, d.field); }))
    return;
  Location where = document_->root.locate(field);
  add({std::move(where), Severity::Error, std::move(code), std::move(field), std::move(message), std::move(remedy),
       std::move(related)});
}

void Findings::warn(std::string code, std::string field, std::string message, std::string remedy) {
  field = as_written(field);
  Location where = document_->root.locate(field);
  add({std::move(where), Severity::Warning, std::move(code), std::move(field), std::move(message), std::move(remedy)});
}

void Findings::add(Diagnostic diagnostic) {
  const Location base = document_->root.position.location();
  if (diagnostic.where.file != base.file)
    diagnostic.related.push_back({base, "the request that this patches"});
  else
    diagnostic.related.insert(diagnostic.related.end(), document_->reached.begin(), document_->reached.end());
  adopt(std::move(diagnostic));
}

void Findings::adopt(Diagnostic diagnostic) {
  if (std::ranges::find(all_, diagnostic) == all_.end()) all_.push_back(std::move(diagnostic));
}

void Findings::escalate(std::string_view code, const std::function<bool(const std::string& field)>& is_excused) {
  for (Diagnostic& each : all_)
    if (each.code == code && !is_excused(each.field)) each.severity = Severity::Error;
}

std::string Findings::as_written(std::string_view field) const {
  for (const auto& [expanded, written] : fields_)
    if (is_within(field, expanded)) return written + std::string(field.substr(expanded.size()));
  return std::string(field);
}

bool Findings::failed_at(std::string_view field) const {
  const std::string written = as_written(field);
  return std::ranges::any_of(all_, [&](const Diagnostic& d) {
    return d.severity == Severity::Error && (is_within(written, d.field) || is_within(d.field, written));
  });
}

std::string choose_from(std::string_view given, const std::vector<std::string>& names) {
  if (names.empty()) return "Ask the platform team to add it under platform/.";
  if (const auto meant = nearest(given, names)) return "Did you mean " + *meant + "?";
  return "Use one of: " + join_some(names, 12) + ".";
}

}  // namespace stackvend
