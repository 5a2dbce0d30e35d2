#pragma once

#include <string>
#include <vector>

#include "render/schema/json_schema.hpp"

// The field reference, in Markdown.
namespace stackvend {

std::string reference_page(const DocumentType& type);
// Links to each type's page as KIND.md.
std::string reference_index(const std::vector<DocumentType>& types);

}  // namespace stackvend
