#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stackvend {

enum class EntryType { File, Directory, Symlink, Submodule };

struct Entry {
  std::string name;
  EntryType type = EntryType::File;
  // The implementation's handle. In a tree that is used with a Cache, equal IDs must mean equal content.
  std::string id;
};

// A snapshot of files that never changes: a commit, a working tree or a test's map.
// A failure to read is an exception; it never looks like a missing file. Several threads may read at once.
class Tree {
 public:
  virtual ~Tree() = default;

  virtual Entry root() const = 0;
  // Sorted by name.
  virtual std::vector<Entry> list(const Entry& directory) const = 0;
  virtual std::optional<Entry> child(const Entry& directory, std::string_view name) const = 0;
  virtual std::size_t size(const Entry& file) const = 0;
  virtual std::string read(const Entry& file) const = 0;
  // Git can answer this from the ID, without reading the file.
  virtual bool has_content(const Entry& file, std::string_view content) const { return read(file) == content; }

  // `path` is relative to the root, without "." or "..". A symlink is never followed.
  std::optional<Entry> find(std::string_view path) const;
};

// What to do to a tree, by path: write this content, or delete the file.
using Changes = std::map<std::string, std::optional<std::string>>;

inline std::optional<Entry> Tree::find(std::string_view path) const {
  std::optional<Entry> entry = root();
  while (entry && !path.empty()) {
    if (entry->type != EntryType::Directory) return std::nullopt;
    const std::size_t slash = path.find('/');
    entry = child(*entry, path.substr(0, slash));
    path.remove_prefix(slash == std::string_view::npos ? path.size() : slash + 1);
  }
  return entry;
}

}  // namespace stackvend
