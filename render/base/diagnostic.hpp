#pragma once

#include <string>
#include <vector>

namespace stackvend {

// A place in the requests repository. Lines and columns count from 1; 0 means the whole file.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  auto operator<=>(const Location&) const = default;
};

enum class Severity { Error, Warning };

struct Related {
  Location where;
  std::string note;

  auto operator<=>(const Related&) const = default;
};

struct Diagnostic {
  Location where;
  Severity severity = Severity::Error;
  std::string code;   // stable: programs may match on it
  std::string field;  // such as spec.plugins[0].slug; may be empty
  std::string message;
  std::string remedy;
  std::vector<Related> related;

  auto operator<=>(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

// For a defect that was met while working on one file or request; `what` is the exception's text.
Diagnostic internal_error(Location where, const std::string& what);

// Null if there is none.
const Diagnostic* first_error(const Diagnostics& diagnostics);
inline bool has_errors(const Diagnostics& diagnostics) { return first_error(diagnostics) != nullptr; }
// path:line:column
std::string to_string(const Location& location);
// One line: "path:line:column: field: message. Remedy [Code]", with "warning: " before a warning's field.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace stackvend
