#include "render/input/source/source.hpp"

#include <algorithm>

#include "render/base/jobs.hpp"
#include "render/input/kustomize/kustomize.hpp"
#include "render/input/source/heavy_folders.hpp"
#include "render/model/identity.hpp"

namespace stackvend {
namespace {

// Other documents under platform/ are ignored, but policy must not vanish for being wrapped in brackets.
void refuse_bare_lists(Folder& platform) {
  const auto is_policy = [](const Node& item) { return is_policy_kind(item.text_at("kind")); };
  for (const Document& document : platform.documents)
    if (std::ranges::any_of(document.root.items, is_policy))
      platform.errors.push_back({.where = document.root.position.location(),
                                 .code = "InvalidList",
                                 .message = "this document is a bare list that holds policy",
                                 .remedy = "Put the entries under items in a document of kind: List."});
}

}  // namespace

std::shared_ptr<const Folder> read_folder(const Tree& tree, const std::string& path, const Entry& directory,
                                          std::optional<std::size_t> share, ParsedFiles* parsed) {
  Folder folder{.path = path, .id = directory.id};
  Files files(tree, directory, folder, share, parsed);
  const std::optional<std::string> defect = defect_in([&] {
    if (const std::optional<Entry> kustomization = find_kustomization(files, directory)) {
      folder.kustomization = path + "/" + kustomization->name;
      folder.documents = build_kustomization(files, path, directory);
      // Half a build may lack a patch or a namespace, so none of it counts.
      if (!folder.errors.empty()) folder.documents.clear();
    } else {
      folder.documents = files.documents_under(path, directory);
    }
    if (!folder.errors.empty() || folder.over_allowance) return;
    files.note_unread();
    files.forget_unread();
  });
  if (defect) files.report(internal_error({path}, *defect));
  if (folder.over_allowance) folder.documents.clear();
  return std::make_shared<const Folder>(std::move(folder));
}

std::optional<Entry> find_enabled(const Tree& tree, Diagnostics& errors) {
  std::optional<Entry> enabled = tree.find("enabled");
  if (enabled && enabled->type == EntryType::Directory) return enabled;
  errors.push_back({.where = {"enabled"},
                    .code = "EnabledMissing",
                    .message = "the directory enabled/ is missing",
                    .remedy = "Restore it. To have no requests at all, keep a README.md in it."});
  return std::nullopt;
}

std::optional<Diagnostic> misplaced_in_enabled(const Entry& entry) {
  if (entry.type == EntryType::Directory) return std::nullopt;
  const std::string path = "enabled/" + entry.name;
  if (entry.type != EntryType::File) return not_followed(path, entry.type, {path});
  if (!is_yaml_or_json(entry.name)) return std::nullopt;
  return Diagnostic{.where = {path},
                    .code = "FileInEnabled",
                    .message = "a file that lies directly in enabled/ is not read",
                    .remedy = "Move it into a directory of its own, such as enabled/my-stack/."};
}

bool OutsideFiles::unchanged(const std::vector<std::pair<std::string, std::string>>& read) {
  return std::ranges::all_of(read, [&](const auto& file) {
    const auto [known, is_new] = ids_.try_emplace(file.first);
    if (is_new) known->second = tree_.find(file.first).value_or(Entry()).id;
    return known->second == file.second;
  });
}

Source read_source(const Tree& tree, FolderCache& cache) {
  Source source;
  const std::optional<Entry> enabled = find_enabled(tree, source.errors);
  if (!enabled) return source;
  OutsideFiles outside(tree);
  FolderCache current;
  std::vector<HeavyFolder> heavy;
  for (const Entry& entry : tree.list(*enabled)) {
    if (std::optional<Diagnostic> error = misplaced_in_enabled(entry)) source.errors.push_back(std::move(*error));
    if (entry.type != EntryType::Directory) continue;
    const std::string path = "enabled/" + entry.name;
    const auto cached = cache.find(path);
    const bool reuse =
        cached != cache.end() && cached->second->id == entry.id && outside.unchanged(cached->second->outside);
    const auto& folder = current[path] = reuse ? cached->second : read_folder(tree, path, entry);
    if (folder->over_allowance) heavy.push_back({path, entry});
    source.folders.push_back(folder);
  }
  share_allowance(tree, heavy);
  for (const HeavyFolder& each : heavy) *std::ranges::find(source.folders, each.path, &Folder::path) = each.folder;
  cache = std::move(current);
  return source;
}

Folder read_platform(const Tree& tree) {
  Folder folder{.path = "platform"};
  const std::optional<Entry> directory = tree.find(folder.path);
  if (!directory || directory->type != EntryType::Directory) return folder;
  folder.id = directory->id;
  folder.documents = Files(tree, *directory, folder, kHeaviestFolder).documents_under(folder.path, *directory);
  refuse_bare_lists(folder);
  return folder;
}

}  // namespace stackvend
