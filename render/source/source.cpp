#include "render/source/source.hpp"

#include <algorithm>

#include "render/source/kustomize.hpp"

namespace stackvend {
namespace {

bool is_current(const Folder& folder, const Tree& tree, const Entry& directory) {
  return folder.id == directory.id && std::ranges::all_of(folder.outside, [&](const auto& input) {
           const std::optional<Entry> entry = tree.find(input.first);
           return input.second == (entry ? entry->id : "");
         });
}

std::shared_ptr<const Folder> read_folder(const Tree& tree, const std::string& path, const Entry& directory) {
  Folder folder{.path = path, .id = directory.id};
  Files files(tree, directory, folder);
  if (const std::optional<Entry> kustomization = find_kustomization(files, directory)) {
    folder.kustomization = path + "/" + kustomization->name;
    folder.documents = build_kustomization(files, path, directory);
    // Half a build may lack a patch or a namespace, so none of it counts.
    if (!folder.errors.empty()) folder.documents.clear();
  } else {
    folder.documents = files.documents_under(path, directory);
  }
  return std::make_shared<const Folder>(std::move(folder));
}

// Other documents under platform/ are ignored, but policy must not vanish for being wrapped in brackets.
void refuse_bare_lists(Folder& platform) {
  const auto is_policy = [](const Node& item) { return item.text_at("kind") == "GrafanaVendingConfig"; };
  for (const Document& document : platform.documents)
    if (std::ranges::any_of(document.root.items, is_policy))
      platform.errors.push_back({.where = document.root.position.location(),
                                 .code = "InvalidList",
                                 .message = "this document is a bare list that holds policy",
                                 .remedy = "Put the entries under items in a document of kind: List."});
}

}  // namespace

Source read_source(const Tree& tree, FolderCache& cache) {
  Source source;
  const std::optional<Entry> enabled = tree.find("enabled");
  if (!enabled || enabled->type != EntryType::Directory) {
    source.errors.push_back({.where = {"enabled"},
                             .code = "EnabledMissing",
                             .message = "the directory enabled/ is missing",
                             .remedy = "Restore it. To have no requests at all, keep a README.md in it."});
    return source;
  }
  FolderCache current;
  for (const Entry& entry : tree.list(*enabled)) {
    const std::string path = "enabled/" + entry.name;
    if (entry.type == EntryType::Directory) {
      const auto cached = cache.find(path);
      const bool reuse = cached != cache.end() && is_current(*cached->second, tree, entry);
      source.folders.push_back(reuse ? cached->second : read_folder(tree, path, entry));
      current[path] = source.folders.back();
    } else if (entry.type != EntryType::File) {
      source.errors.push_back(not_followed(path, entry.type, {path}));
    } else if (is_yaml_or_json(entry.name)) {
      source.errors.push_back({.where = {path},
                               .code = "FileInEnabled",
                               .message = "a file that lies directly in enabled/ is not read",
                               .remedy = "Move it into a directory of its own, such as enabled/my-stack/."});
    }
  }
  cache = std::move(current);
  return source;
}

Folder read_platform(const Tree& tree) {
  Folder folder{.path = "platform"};
  const std::optional<Entry> directory = tree.find(folder.path);
  if (!directory || directory->type != EntryType::Directory) return folder;
  folder.id = directory->id;
  folder.documents = Files(tree, *directory, folder).documents_under(folder.path, *directory);
  refuse_bare_lists(folder);
  return folder;
}

}  // namespace stackvend
