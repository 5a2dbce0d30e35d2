#pragma once

#include <string>
#include <vector>

#include "render/source/files.hpp"

namespace stackvend {

// Collects one request's errors and warnings, and finds each one's place from its field path.
class Findings {
 public:
  explicit Findings(const Document& document) : document_(&document) {}

  // Dropped if the field, or one around it, already has an error: it would only be about a stand-in value.
  void error(std::string code, std::string field, std::string message, std::string remedy,
             std::vector<Related> related = {});
  void warn(std::string code, std::string field, std::string message, std::string remedy);
  void add(Diagnostic diagnostic);

  bool failed() const { return has_errors(all_); }
  // Whether an error concerns `field`, a field inside it or one around it.
  bool failed_at(std::string_view field) const;
  const Diagnostics& all() const { return all_; }

 private:
  const Document* document_;
  Diagnostics all_;
};

// "Did you mean x?", or else the names to choose from.
std::string choose_from(std::string_view given, const std::vector<std::string>& names);

}  // namespace stackvend
