#include "tests/support/memory_tree.hpp"

#include <algorithm>
#include <format>

namespace stackvend::test {
namespace {

std::string id_of(char type, std::string_view content) {
  return std::format("{}{:x}", type, std::hash<std::string_view>()(content) >> 8U);
}

}  // namespace

MemoryTree::MemoryTree(const FileMap& files) : root_(rewrite("", Changes(files.begin(), files.end()))) {}

MemoryTree MemoryTree::with(const Changes& changes) const {
  MemoryTree next = *this;
  next.root_ = rewrite(root_, changes);
  return next;
}

std::string MemoryTree::rewrite(const std::string& directory, const Changes& changes) const {
  std::map<std::string, Entry> entries;
  if (!directory.empty())
    for (const Entry& entry : objects_->directories.at(directory)) entries[entry.name] = entry;
  std::map<std::string, Changes> below;
  for (const auto& [path, content] : changes) {
    if (const std::size_t slash = path.find('/'); slash != std::string::npos) {
      below[path.substr(0, slash)][path.substr(slash + 1)] = content;
    } else if (content) {
      entries[path] = {path, EntryType::File, id_of('f', *content)};
      objects_->files.try_emplace(entries[path].id, *content);
    } else {
      entries.erase(path);
    }
  }
  for (const auto& [name, inner] : below) {
    Entry& entry = entries[name];
    entry = {name, EntryType::Directory, rewrite(entry.id, inner)};
    if (objects_->directories.at(entry.id).empty()) entries.erase(name);
  }
  std::vector<Entry> listing;
  std::string content;
  for (const auto& [name, entry] : entries) {
    content += name + "/" + entry.id + "/";
    listing.push_back(entry);
  }
  return objects_->directories.try_emplace(id_of('d', content), std::move(listing)).first->first;
}

std::optional<Entry> MemoryTree::child(const Entry& directory, std::string_view name) const {
  const std::vector<Entry>& entries = objects_->directories.at(directory.id);
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? std::nullopt : std::optional(*found);
}

void MemoryTree::collect(const std::string& directory, const std::string& prefix, FileMap& ids) const {
  for (const Entry& entry : objects_->directories.at(directory)) {
    if (entry.type == EntryType::Directory)
      collect(entry.id, prefix + entry.name + "/", ids);
    else
      ids[prefix + entry.name] = entry.id;
  }
}

FileMap MemoryTree::ids() const {
  FileMap all;
  collect(root_, "", all);
  return all;
}

FileMap MemoryTree::files() const {
  FileMap all = ids();
  for (auto& [path, value] : all) value = objects_->files.at(value);
  return all;
}

}  // namespace stackvend::test
