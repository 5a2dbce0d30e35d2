#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "render/input/source/files.hpp"

namespace stackvend {

// Pairs of an expanded request's field and the field of the document that it comes from. The first that fits counts.
using FieldMap = std::vector<std::pair<std::string, std::string>>;

// Collects one request's errors and warnings, and finds each one's place from its field path.
class Findings {
 public:
  explicit Findings(const Document& document, FieldMap fields = {})
      : document_(&document), fields_(std::move(fields)) {}

  // Dropped if the field, or one around it, already has an error: it would only be about a stand-in value.
  void error(std::string code, std::string field, std::string message, std::string remedy,
             std::vector<Related> related = {});
  void warn(std::string code, std::string field, std::string message, std::string remedy);
  void add(Diagnostic diagnostic);
  // Takes one of the findings about the same document, as it is.
  void adopt(Diagnostic diagnostic);

  // Turns each warning of this code into an error, unless its field is excused.
  void escalate(std::string_view code, const std::function<bool(const std::string& field)>& is_excused);

  Location locate(const std::string& field) const { return document_->root.locate(as_written(field)); }
  bool failed() const { return has_errors(all_); }
  // Whether an error concerns `field`, a field inside it or one around it.
  bool failed_at(std::string_view field) const;
  const Diagnostics& all() const { return all_; }

 private:
  std::string as_written(std::string_view field) const;

  const Document* document_;
  FieldMap fields_;
  Diagnostics all_;
};

// "Did you mean x?", or else the names to choose from.
std::string choose_from(std::string_view given, const std::vector<std::string>& names);

}  // namespace stackvend
