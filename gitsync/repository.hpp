#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gitsync/remote.hpp"

namespace stackvend::git {

using Id = std::string;  // an object's ID in hexadecimal

enum class Mode { File, Executable, Directory, Symlink, Submodule };

struct TreeEntry {
  std::string name;
  Mode mode = Mode::File;
  Id id;

  bool operator==(const TreeEntry&) const = default;
};

struct Signature {
  std::string name;
  std::string email;
  std::chrono::sys_seconds time;

  bool operator==(const Signature&) const = default;
};

struct Commit {
  Id id;
  Id tree;
  std::optional<Id> parent;  // the first
  std::optional<Id> merged;  // the second
  Signature author;
  Signature committer;
  std::string subject;
  std::string message;  // whole
  std::map<std::string, std::string> trailers;
};

struct SignedText {
  std::string signature;  // armoured
  std::string text;
};

struct Merge {
  std::optional<Id> tree;
  std::vector<std::string> conflicts;  // paths
};

// What a work tree does not show of itself, by absolute path.
struct Checkout {
  std::set<std::filesystem::path> submodules;      // an empty directory until it is initialized
  std::set<std::filesystem::path> links_as_files;  // as on Windows
  std::set<std::filesystem::path> left_out;        // of a sparse checkout
};

// By path: write this content, or delete the file.
using PathChanges = std::map<std::string, std::optional<std::string>>;

// Returns the armoured signature of a commit's text.
using Signer = std::function<std::string(const std::string&)>;

// The ID that a file with this content has.
Id blob_id(std::string_view content);

// A repository on this machine, used without a checkout. For one thread at a time. Methods throw Failure.
class Repository {
 public:
  // A bare repository that belongs to the caller alone; made if it is missing.
  static Repository open_clone(const std::filesystem::path& directory);
  // Someone's own repository, at or above `directory`. Every write to it is refused.
  static Repository open_read_only(const std::filesystem::path& directory);

  Repository(Repository&&) noexcept;
  Repository& operator=(Repository&&) noexcept;
  ~Repository();

  // The commit that a branch, tag, ID or other revision names. A branch wins over a tag.
  std::optional<Id> resolve(const std::string& revision) const;
  Commit commit(const Id& id) const;
  std::optional<SignedText> signature(const Id& commit) const;
  bool is_shallow() const;
  bool has_commit(const Id& id) const;
  // True also when the two are equal.
  bool contains(const Id& head, const Id& ancestor) const;
  // The newest commit that both contain; empty for unrelated histories.
  std::optional<Id> merge_base(const Id& one, const Id& other) const;
  // Visits `head` and then its first parents, newest first, while `visit` returns true.
  void walk(const Id& head, const std::function<bool(const Commit&)>& visit) const;

  // Sorted by name.
  std::vector<TreeEntry> list(const Id& tree) const;
  std::optional<TreeEntry> child(const Id& tree, std::string_view name) const;
  std::size_t size(const Id& blob) const;
  std::string read(const Id& blob) const;

  Checkout checkout() const;

  // Writes only the trees on the changed paths. A directory that loses its last file goes too.
  Id write_tree(const std::optional<Id>& base, const PathChanges& changes);
  // `base`, with these top-level names as they are in `donor`, or without them where `donor` has none.
  Id graft(const std::optional<Id>& base, const std::optional<Id>& donor, const std::vector<std::string>& names);
  Id write_commit(const Id& tree, const std::optional<Id>& parent, const Signature& author, const std::string& message,
                  const Signer& signer = {});
  // `theirs` is untrusted. Gives neither a tree nor conflicts if that holds far more than `ours`.
  Merge merge(const Id& ours, const Id& theirs);
  void set_reference(const std::string& name, const Id& commit);

  // Keeps the packs, the loose objects and the memory in use bounded. Call it between jobs; it is cheap when nothing is
  // due.
  void upkeep();

  // Whether every object can be read, and every reference has its whole history. It reads them all.
  bool is_sound(const std::stop_token& stop);
  // Copies the references in this folder, each with its history, as far as a damaged clone can still give them.
  void rescue(const std::filesystem::path& damaged, const std::string& folder);

  // Its Git directory. Throws if it was opened read-only.
  const std::filesystem::path& writable_directory() const;

  struct State;
  State& state() { return *state_; }  // for the rest of gitsync

 private:
  explicit Repository(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace stackvend::git
