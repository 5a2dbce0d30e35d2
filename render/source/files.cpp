#include "render/source/files.hpp"

#include <algorithm>
#include <iterator>

#include "render/base/text.hpp"
#include "render/yaml/reader.hpp"

namespace stackvend {
namespace {

void add_unwrapped(std::vector<Document>& documents, Node root, const Diagnostics& errors) {
  Node* items = root.find("items");
  if (root.text_at("kind") != "List" || !items || !items->is_list()) {
    documents.push_back({std::move(root), errors});
    return;
  }
  for (Node& item : items->items) add_unwrapped(documents, std::move(item), errors);
}

}  // namespace

bool Folder::complete() const {
  return errors.empty() && std::ranges::all_of(documents, [](const Document& d) { return d.errors.empty(); });
}

std::optional<Entry> Files::find(const std::string& path) {
  if (path == folder_.path) return directory_;
  if (path.starts_with(folder_.path + "/")) {
    std::optional<Entry> entry = directory_;
    for (const std::string& name : split(std::string_view(path).substr(folder_.path.size() + 1), '/'))
      entry = entry && entry->type == EntryType::Directory ? tree_.child(*entry, name) : std::nullopt;
    return entry;
  }
  std::optional<Entry> entry = tree_.find(path);
  folder_.outside.emplace_back(path, entry ? entry->id : "");
  return entry;
}

std::vector<Document> Files::documents(const std::string& path, const Entry& file) {
  if (tree_.size(file) > ReadLimits().file_bytes) {
    report(file_too_large(path));
    return {};
  }
  YamlFile parsed = read_yaml(tree_.read(file), path);
  for (Diagnostic& error : parsed.errors) report(std::move(error));
  std::vector<Document> found;
  for (YamlDocument& document : parsed.documents) add_unwrapped(found, std::move(document.root), document.errors);
  return found;
}

std::vector<Document> Files::documents_under(const std::string& path, const Entry& directory) {
  std::vector<Document> found;
  for (const Entry& entry : tree_.list(directory)) {
    const std::string inner = path + "/" + entry.name;
    if (entry.type == EntryType::Directory)
      std::ranges::move(documents_under(inner, entry), std::back_inserter(found));
    else if (entry.type != EntryType::File)
      report(not_followed(inner, entry.type, {inner}));
    else if (is_yaml_or_json(entry.name))
      std::ranges::move(documents(inner, entry), std::back_inserter(found));
  }
  return found;
}

bool is_yaml_or_json(std::string_view file_name) {
  const std::string name = lower_case(file_name);
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

Diagnostic not_followed(const std::string& path, EntryType type, Location where) {
  const bool link = type == EntryType::Symlink;
  return {.where = std::move(where),
          .code = link ? "Symlink" : "Submodule",
          .message = in_quotes(path) + (link ? " is a symlink" : " is a submodule") + ", which is not followed",
          .remedy = "Commit the files themselves, or name their directory under resources in a kustomization.yaml."};
}

}  // namespace stackvend
