#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "render/kit/kind.hpp"

namespace stackvend::consumer {

// In double quotes, with whatever is not printable escaped. A label selector and YAML both read it back unchanged.
std::string double_quoted(std::string_view text);

// What a credential is for and where it goes is recorded when first published, and changes only by consent.
// By the keys of an acceptedMigrations entry's `values`, which are also the keys in Memory.
using Values = std::map<std::string, std::string>;

struct Migration {
  std::string kind;
  std::string namespace_;
  std::string name;
  Values values;
};

const Section<std::vector<Migration>>& migration_section();

// The entries of acceptedMigrations that name one request.
class Consent {
 public:
  Consent() = default;
  Consent(const Identity& request, const Policy& policy);

  // Refuses the request if one of `now` differs from what is recorded and no entry accepts that. Returns the keys
  // that it was refused for.
  std::vector<std::string> require(const Record* record, const Values& now, Findings& findings) const;

 private:
  Identity request_;
  std::vector<Values> accepted_;
};

}  // namespace stackvend::consumer
