#include "render/base/narrowed_tree.hpp"

#include "render/base/text.hpp"

namespace stackvend {

NarrowedTree::NarrowedTree(const Tree& tree, const std::string& top, const std::set<std::string>& paths) : tree_(tree) {
  const std::optional<Entry> start = tree.find(top);
  if (!start) return;
  listed_[start->id];
  for (const std::string& path : paths) {
    if (!path.starts_with(top + "/")) continue;
    Entry directory = *start;
    for (const std::string& name : split(path.substr(top.size() + 1), '/')) {
      const auto entry = directory.type == EntryType::Directory ? tree.child(directory, name) : std::nullopt;
      if (!entry) break;
      listed_[directory.id].emplace(name, *entry);
      directory = *entry;
    }
  }
}

std::vector<Entry> NarrowedTree::list(const Entry& directory) const {
  const auto narrowed = listed_.find(directory.id);
  if (narrowed == listed_.end()) return tree_.list(directory);
  std::vector<Entry> entries;
  entries.reserve(narrowed->second.size());
  for (const auto& [name, entry] : narrowed->second) entries.push_back(entry);
  return entries;
}

}  // namespace stackvend
