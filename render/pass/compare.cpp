#include <set>

#include "render/admission/intake.hpp"
#include "render/pass/cache.hpp"

namespace stackvend {
namespace {

using Documents = std::map<Identity, Json>;

// The requests in those folders of `source` that `other` does not have unchanged.
Documents differing(const Source& source, const Source& other, const RenderSettings& settings) {
  const std::set<std::shared_ptr<const Folder>> shared(other.folders.begin(), other.folders.end());
  Documents documents;
  for (const auto& folder : source.folders) {
    if (shared.contains(folder)) continue;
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
  FolderCache& folders = cache ? cache->contents().folders : own;
  const Source earlier = before ? read_source(*before, folders) : Source();
  const Source later = read_source(after, folders);
  const Documents was = differing(earlier, later, settings), is = differing(later, earlier, settings);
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
