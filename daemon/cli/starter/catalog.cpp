#include "daemon/cli/starter/starter.hpp"

#include "daemon/git/trees.hpp"
#include "daemon/support/errors.hpp"
#include "render/base/text.hpp"
#include "render/input/source/files.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend {
namespace {

void collect(const Tree& tree, const Entry& directory, const std::string& path, FileSet& files) {
  for (const Entry& entry : tree.list(directory)) {
    if (entry.type == EntryType::Directory)
      collect(tree, entry, path + entry.name + "/", files);
    else if (entry.type == EntryType::File)
      files[path + entry.name] = tree.read(entry);
    else
      throw UsageError(path + entry.name + " is a symlink or a submodule; put the files themselves there");
  }
}

FileSet catalog_files(const std::filesystem::path& repository, const RenderSettings& settings) {
  const WorkingTree tree(repository);
  const std::optional<Entry> own = tree.child(tree.root(), "catalog");
  if (!own)
    return tree.child(tree.root(), kStarterSchemaFile) ? starter_repository(settings) : example_files_for(settings);
  if (own->type != EntryType::Directory) throw UsageError("catalog must be a plain directory");
  FileSet files;
  collect(tree, *own, "catalog/", files);
  return files;
}

}  // namespace

Catalog read_catalog(const std::filesystem::path& repository, const RenderSettings& settings) {
  Catalog catalog;
  for (auto& [path, content] : catalog_files(repository, settings)) {
    const std::vector<std::string> parts = split(path, '/');
    if (parts.size() > 2 && parts.front() == "catalog")
      catalog[parts[1]][join({parts.begin() + 2, parts.end()}, "/")] = std::move(content);
  }
  return catalog;
}

std::string entry_summary(const FileSet& entry) {
  for (const auto& [path, content] : entry) {
    if (!is_yaml_or_json(path)) continue;
    std::vector<std::string> lines;
    for (const std::string& line : split(content, '\n')) {
      if (!line.starts_with("# ")) break;
      if (!line.starts_with("# yaml-language-server:")) lines.push_back(line.substr(2));
    }
    if (!lines.empty()) return join(lines, " ");
  }
  return "";
}

std::vector<Node> documents_in(const std::string& path, const std::string& content) {
  if (!is_yaml_or_json(path)) return {};
  YamlFile file = read_yaml(content, path);
  if (!file.errors.empty()) throw UsageError(to_string(file.errors.front()));
  std::vector<Node> roots;
  for (YamlDocument& document : file.documents) {
    if (!document.errors.empty()) throw UsageError(to_string(document.errors.front()));
    const Node* items = document.root.text_at("kind") == "List" ? document.root.find("items") : nullptr;
    if (items != nullptr)
      roots.insert(roots.end(), items->items.begin(), items->items.end());
    else
      roots.push_back(std::move(document.root));
  }
  return roots;
}

}  // namespace stackvend
