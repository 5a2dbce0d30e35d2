#include "render/base/diagnostic.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {

Diagnostic internal_error(Location where, const std::string& what) {
  return {.where = std::move(where),
          .code = "InternalError",
          .message = "stackvend failed on this, and holds it as it is: " + in_quotes(what),
          .remedy =
              "If a record of the ledger is at fault, commit a sound version of it on the output branch. "
              "Otherwise report this as a bug."};
}

const Diagnostic* first_error(const Diagnostics& diagnostics) {
  const auto found = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  return found == diagnostics.end() ? nullptr : &*found;
}

std::string to_string(const Location& location) {
  return location.file + ":" + std::to_string(std::max(location.line, 1)) + ":" +
         std::to_string(std::max(location.column, 1));
}

std::string to_string(const Diagnostic& diagnostic) {
  std::string line = diagnostic.where.file.empty() ? "" : to_string(diagnostic.where) + ": ";
  if (diagnostic.severity == Severity::Warning) line += "warning: ";
  if (!diagnostic.field.empty()) line += diagnostic.field + ": ";
  line += diagnostic.message + ".";
  if (!diagnostic.remedy.empty()) line += " " + diagnostic.remedy;
  for (const Related& related : diagnostic.related) line += " (" + to_string(related.where) + ": " + related.note + ")";
  return line + " [" + diagnostic.code + "]";
}

}  // namespace stackvend
