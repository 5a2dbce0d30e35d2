#include <set>

#include "render/admission/intake.hpp"
#include "render/pass/cache.hpp"

namespace stackvend {
namespace {

using Documents = std::map<Identity, Json>;

// The folders that two trees do not have in common, as each has them.
std::pair<Source, Source> differing_folders(const Tree* before, const Tree& after, FolderCache& outlines) {
  const auto folders_of = [](const Tree* tree) {
    Diagnostics ignored;
    const std::optional<Entry> enabled = tree ? find_enabled(*tree, ignored) : std::nullopt;
    std::vector<Entry> entries = enabled ? tree->list(*enabled) : std::vector<Entry>();
    std::erase_if(entries, [](const Entry& entry) { return entry.type != EntryType::Directory; });
    return entries;
  };
  const std::vector<Entry> were = folders_of(before), are = folders_of(&after);
  OutsideFiles outside_before(before ? *before : after), outside_after(after);
  Source earlier, later;
  auto was = were.begin();
  const auto take_earlier = [&] {
    earlier.folders.push_back(read_folder(*before, "enabled/" + was->name, *was));
    outlines.erase("enabled/" + was++->name);
  };
  for (const Entry& entry : are) {
    while (was != were.end() && was->name < entry.name) take_earlier();
    const std::string path = "enabled/" + entry.name;
    if (was != were.end() && was->name == entry.name) {
      const auto known = outlines.find(path);
      if (was->id == entry.id && known != outlines.end() && known->second->id == entry.id &&
          outside_before.unchanged(known->second->outside) && outside_after.unchanged(known->second->outside)) {
        ++was;
        continue;
      }
      take_earlier();
    }
    const Folder& folder = *later.folders.emplace_back(read_folder(after, path, entry));
    outlines[path] = std::make_shared<const Folder>(Folder{.id = folder.id, .outside = folder.outside});
  }
  while (was != were.end()) take_earlier();
  return {earlier, later};
}

Documents requests_in(const Source& source, const RenderSettings& settings) {
  Documents documents;
  for (const auto& folder : source.folders) {
    for (const Document& document : folder->documents)
      if (Identity id = identity_of(document.root, settings); find_kind(id.kind) && !id.name.empty())
        documents[std::move(id)] = document.root.to_json();
  }
  return documents;
}

// A request that a broken file hides has been changed, not removed; and when the file is mended, not added.
std::set<Identity> hidden_by_faults(const Source& readable, const Source& broken, const RenderSettings& settings) {
  std::set<std::string> faulty;
  for (const auto& folder : broken.folders)
    if (!folder->complete()) faulty.insert(folder->path);
  std::set<Identity> hidden;
  for (const auto& folder : readable.folders)
    if (faulty.contains(folder->path))
      for (const Document& document : folder->documents) hidden.insert(identity_of(document.root, settings));
  return hidden;
}

std::string platform_id(const Tree* tree) {
  const std::optional<Entry> platform = tree ? tree->find("platform") : std::nullopt;
  return platform ? platform->id : "";
}

}  // namespace

SourceChanges compare_sources(const Tree* before, const Tree& after, const RenderSettings& settings, Cache* cache) {
  FolderCache own;
  const auto [earlier, later] = differing_folders(before, after, cache ? cache->contents().outlines : own);
  const Documents was = requests_in(earlier, settings), is = requests_in(later, settings);
  const std::set<Identity> broken = hidden_by_faults(earlier, later, settings),
                           mended = hidden_by_faults(later, earlier, settings);

  SourceChanges changes{.policy = platform_id(before) != platform_id(&after)};
  for (const auto& [id, document] : is) {
    const auto old = was.find(id);
    if (old == was.end())
      (mended.contains(id) ? changes.changed : changes.added).push_back(id);
    else if (old->second != document)
      changes.changed.push_back(id);
  }
  for (const auto& [id, document] : was)
    if (!is.contains(id)) (broken.contains(id) ? changes.changed : changes.removed).push_back(id);
  return changes;
}

}  // namespace stackvend
