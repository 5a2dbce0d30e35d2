#pragma once

#include <string>
#include <vector>
#include "render/input/fields/field.hpp"

namespace stackvend {

// A kind of document, for the JSON Schema and the field reference.
struct DocumentType {
  std::string kind;
  Field root;
  bool is_policy = false;
};

// Every request kind, then the policy.
std::vector<DocumentType> document_types(const std::string& api_group);

// JSON Schema, draft 7: the newest that editors support throughout.
Json json_schema(const DocumentType& type);
// One schema that picks among `types` by a document's kind.
Json json_schema(const std::vector<DocumentType>& types);

// From the type table, in YAML: the rules of the ClusterRole, and Crossplane's activation policy.
std::string cluster_role_rules();
std::string activation_policy();

// The field reference, in Markdown.
std::string reference_page(const DocumentType& type);
// Links to each type's page as KIND.md.
std::string reference_index(const std::vector<DocumentType>& types);

}  // namespace stackvend
