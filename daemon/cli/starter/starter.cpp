#include "daemon/cli/starter/starter.hpp"

#include <format>

#include "embedded/example_files.hpp"
#include "render/generate/documents.hpp"

namespace stackvend {
namespace {

constexpr const char* kEnabledReadme = R"(# Live requests

Each directory here is live once it is merged. `stackvend new` lists the catalog, and `stackvend new ENTRY NAME` starts
a directory from one of its entries.

Keep this file. Git drops an empty directory, and stackvend starts no removal while `enabled/` is missing.
)";

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

std::string schema_hint(const std::string& path) {
  std::string hint = "# yaml-language-server: $schema=";
  for (const char c : path)
    if (c == '/') hint += "../";
  return hint + kStarterSchemaFile + "\n";
}

bool holds_requests_or_policy(const std::string& path) {
  return (path.starts_with("catalog/") || path.starts_with("platform/")) && path.ends_with(".yaml") &&
         !path.ends_with("/kustomization.yaml");
}

}  // namespace

FileSet example_files_for(const RenderSettings& settings) {
  const RenderSettings defaults;
  FileSet files;
  for (const auto& [path, content] : embedded::example_files()) {
    if (path.starts_with("enabled/")) continue;
    std::string& text = files.emplace(path, content).first->second;
    replace_all(text, "apiVersion: " + defaults.api_group + "/", "apiVersion: " + settings.api_group + "/");
    replace_all(text, "`" + defaults.default_namespace + "`", "`" + settings.default_namespace + "`");
    replace_all(text, '"' + defaults.default_namespace + '"', '"' + settings.default_namespace + '"');
  }
  return files;
}

FileSet starter_repository(const RenderSettings& settings) {
  FileSet files = example_files_for(settings);
  for (auto& [path, content] : files)
    if (holds_requests_or_policy(path)) content.insert(0, schema_hint(path));
  files["enabled/README.md"] = kEnabledReadme;
  files[kStarterSchemaFile] = json_schema(document_types(settings.api_group)).dump(2) + "\n";
  files[kStarterConfigFile] = std::format(
      "# check, plan and new read this. The daemon must run with the same values.\napi-group: "
      "\"{}\"\ndefault-namespace: \"{}\"\n",
      settings.api_group, settings.default_namespace);
  return files;
}

}  // namespace stackvend
