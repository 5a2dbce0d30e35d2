#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/base/diagnostic.hpp"
#include "render/base/json.hpp"

namespace stackvend {

// Block YAML with sorted keys and no anchors. Every string that YAML 1.1 or 1.2 could read as anything else is
// quoted, and no string can spell Argo CD's skip-file marker.
std::string emit_yaml(const Json& value);

// As UTF-8 with line feeds and no byte order mark, however it was saved. What is not text stays as it is.
std::string as_plain_text(std::string_view bytes);

struct PlainDocuments {
  std::vector<Json> documents;
  Diagnostics errors;
};

// YAML or JSON as plain values, for files that need no positions: settings, a kubeconfig, a published manifest.
// The limits on requests do not apply to its size. Error messages quote no content.
PlainDocuments parse_yaml(std::string_view text, const std::string& file_name);

}  // namespace stackvend
