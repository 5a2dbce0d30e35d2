#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/starter/starter.hpp"
#include "render/base/text.hpp"
#include "render/generate/documents.hpp"
#include "render/input/fields/findings.hpp"

namespace stackvend {
namespace {

DocumentType find_type(const std::vector<DocumentType>& types, const std::string& kind) {
  std::vector<std::string> known;
  for (const DocumentType& type : types) {
    if (lower_case(type.kind) == lower_case(kind) || (type.is_policy && kind == "policy")) return type;
    known.push_back(type.kind);
  }
  throw UsageError(std::format("there is no kind \"{}\". {}", kind, choose_from(kind, known)));
}

ExitCode run_schema(const Arguments& arguments) {
  if (const std::string format = arguments.text("format"); format == "rbac" || format == "activation") {
    if (arguments.operand || arguments.has("output-dir"))
      throw UsageError("--format " + format + " prints one file for all kinds, so it takes no KIND or --output-dir");
    std::cout << (format == "rbac" ? cluster_role_rules() : activation_policy());
    return ExitCode::Done;
  }
  std::vector<DocumentType> types = document_types(render_settings(arguments).api_group);
  if (arguments.operand) types = {find_type(types, *arguments.operand)};
  const bool markdown = arguments.text("format") == "markdown";
  const auto text_of = [&](const DocumentType& type) {
    return markdown ? reference_page(type) : json_schema(type).dump(2) + "\n";
  };

  if (arguments.has("output-dir")) {
    FileSet files;
    for (const DocumentType& type : types) files[type.kind + (markdown ? ".md" : ".json")] = text_of(type);
    if (markdown && !arguments.operand) files["README.md"] = reference_index(types);
    replace_files(arguments.text("output-dir"), files);
  } else if (markdown || arguments.operand) {
    for (const DocumentType& type : types) std::cout << (&type == &types.front() ? "" : "\n") << text_of(type);
  } else {
    std::cout << json_schema(types).dump(2) << '\n';
  }
  return ExitCode::Done;
}

}  // namespace

Command schema_command() {
  const Flags own{{"format",
                   "FORMAT",
                   "JSON Schema, the field reference, the ClusterRole's rules or Crossplane's activation policy",
                   "json",
                   {"json", "markdown", "rbac", "activation"}},
                  {"output-dir", "DIR", "Write a file for each kind there, replacing any of that name"}};
  return {"schema",
          "Print the JSON Schema or the field reference of requests and policy",
          "KIND",
          join_flags({own, render_flags()}),
          run_schema,
          {{"One schema for every kind, for an editor", "> stackvend.schema.json"},
           {"The fields of a stack request", "GrafanaCloudStackRequest --format markdown"},
           {"The policy's schema alone", "policy"}}};
}

}  // namespace stackvend
