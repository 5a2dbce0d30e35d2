#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "render/base/tree.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend {

struct Document {
  Node root;
  Diagnostics errors;            // faults that left it readable
  std::vector<Related> reached;  // the kustomization lines that brought it in from another directory

  bool operator==(const Document&) const = default;
};

// What looks like a request, in a file that its directory does not read.
struct UnreadDocument {
  std::string kind;
  std::string name;
  Location where;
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

  std::vector<std::string> empty_files;  // those that were read, and hold no document
  std::vector<UnreadDocument> unread;
  std::size_t weight = 0;       // the most of weight_of its values, its files' bytes and its Kustomize steps
  bool over_allowance = false;  // reading was given up, and nothing else here counts

  // False if a request could be hiding in something that was not understood.
  bool complete() const;
};

// With this allowance, only the limits of a single directory apply.
inline constexpr std::size_t kHeaviestFolder = 16U << 20U;

// What the files of a large directory held, by path, so that reading it again parses only those that have changed.
struct ParsedFile {
  std::string id;
  std::size_t size = 0;
  YamlFile yaml;
};
using ParsedFiles = std::unordered_map<std::string, ParsedFile>;

// Reads the repository on behalf of one Folder, and notes in it what was read and what went wrong.
class Files {
 public:
  // Without a `share`, it may weigh what any directory may without asking.
  Files(const Tree& tree, Entry directory, Folder& folder, std::optional<std::size_t> share,
        ParsedFiles* parsed = nullptr)
      : tree_(tree), directory_(std::move(directory)), folder_(folder), share_(share), parsed_(parsed) {}

  std::optional<Entry> find(const std::string& path);
  std::optional<Entry> child(const Entry& directory, std::string_view name) const {
    return tree_.child(directory, name);
  }
  // The documents of one file, with `kind: List` unwrapped.
  std::vector<Document> documents(const std::string& path, const Entry& file);
  // The documents of every YAML and JSON file at any depth.
  std::vector<Document> documents_under(const std::string& path, const Entry& directory);
  // Notes the requests in the folder's other files, as far as a quick look shows them.
  void note_unread() { note_unread(folder_.path, directory_); }

  // Drops from the ParsedFiles what this reading did not come to.
  void forget_unread();
  void report(Diagnostic error) { folder_.errors.push_back(std::move(error)); }
  void weigh(std::size_t weight);
  bool over_allowance() const { return folder_.over_allowance; }

 private:
  bool over_limits() const;
  std::size_t allowance() const;
  const ParsedFile* already_parsed(const std::string& path, const Entry& file) const;
  void note_unread(const std::string& path, const Entry& directory);
  void add_unwrapped(std::vector<Document>& documents, Node root, Diagnostics errors);

  const Tree& tree_;
  Entry directory_;
  Folder& folder_;
  std::optional<std::size_t> share_;
  ParsedFiles* parsed_;
  std::set<std::string> read_;
  std::size_t unread_bytes_ = 0;
  // Of all files read so far: many small files can expand as far as one large one.
  std::size_t file_bytes_ = 0;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

// The file under enabled/ that asks for it.
const std::string& path_of(const Folder& folder, const Document& document);

bool is_yaml_or_json(std::string_view file_name);
// The error for a symlink or a submodule at `path`.
Diagnostic not_followed(const std::string& path, EntryType type, Location where);

}  // namespace stackvend
