#include "render/engine/incremental/listing.hpp"

namespace stackvend {

void DirectoryListing::update(const Tree* tree, const Entry* directory, const Visitor& visit) {
  const bool exists = directory && directory->type == EntryType::Directory;
  if (exists && directory->id == id_) return;
  std::vector<Entry> current = exists ? tree->list(*directory) : std::vector<Entry>();
  auto was = entries_.begin();
  for (const Entry& entry : current) {
    for (; was != entries_.end() && was->name < entry.name; ++was) visit(was->name, nullptr);
    const bool known = was != entries_.end() && was->name == entry.name;
    if (!known || was->id != entry.id || was->type != entry.type) visit(entry.name, &entry);
    if (known) ++was;
  }
  for (; was != entries_.end(); ++was) visit(was->name, nullptr);
  id_ = exists ? directory->id : "";
  entries_ = std::move(current);
}

void NestedListing::update(const Tree* tree, std::string_view path, const DirectoryListing::Visitor& visit) {
  const std::optional<Entry> directory = tree ? tree->find(path) : std::nullopt;
  outer_.update(tree, directory ? &*directory : nullptr, [&](const std::string& outer, const Entry* entry) {
    inner_[outer].update(tree, entry,
                         [&](const std::string& inner, const Entry* now) { visit(outer + "/" + inner, now); });
    if (!entry) inner_.erase(outer);
    if (entry && entry->type != EntryType::Directory) visit(outer, entry);
  });
}

}  // namespace stackvend
