#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/base/tree.hpp"
#include "render/yaml/node.hpp"

namespace stackvend {

struct Document {
  Node root;
  Diagnostics errors;            // faults that left it readable
  std::vector<Related> reached;  // the kustomization lines that brought it in from another directory
};

// All that one directory of the repository yields.
struct Folder {
  std::string path;
  std::string kustomization;  // its path, if the directory has one
  std::vector<Document> documents;
  Diagnostics errors;  // whatever could not be read or built; documents may then be missing

  std::string id;
  // What was read outside the directory, as path and ID (empty for a missing file). With `id`, the cache key.
  std::vector<std::pair<std::string, std::string>> outside;

  // False if a request could be hiding in something that was not understood.
  bool complete() const;
};

// Reads the repository on behalf of one Folder, and notes in it what was read and what went wrong.
class Files {
 public:
  Files(const Tree& tree, Entry directory, Folder& folder)
      : tree_(tree), directory_(std::move(directory)), folder_(folder) {}

  std::optional<Entry> find(const std::string& path);
  std::optional<Entry> child(const Entry& directory, std::string_view name) const {
    return tree_.child(directory, name);
  }
  // The documents of one file, with `kind: List` unwrapped.
  std::vector<Document> documents(const std::string& path, const Entry& file);
  // The documents of every YAML and JSON file at any depth.
  std::vector<Document> documents_under(const std::string& path, const Entry& directory);
  void report(Diagnostic error) { folder_.errors.push_back(std::move(error)); }

 private:
  bool over_limits() const;
  void add_unwrapped(std::vector<Document>& documents, Node root, Diagnostics errors);

  const Tree& tree_;
  Entry directory_;
  Folder& folder_;
  // Of all files read so far: many small files can expand as far as one large one.
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

bool is_yaml_or_json(std::string_view file_name);
// The error for a symlink or a submodule at `path`.
Diagnostic not_followed(const std::string& path, EntryType type, Location where);

}  // namespace stackvend
