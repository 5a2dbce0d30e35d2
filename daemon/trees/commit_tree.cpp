#include "daemon/trees/commit_tree.hpp"

#include <mutex>

namespace stackvend {
namespace {

constexpr const char* kEmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

// A Repository is for one thread at a time, and several trees can share one.
std::mutex reading;

EntryType type_of(git::Mode mode) {
  switch (mode) {
    case git::Mode::Directory:
      return EntryType::Directory;
    case git::Mode::Symlink:
      return EntryType::Symlink;
    case git::Mode::Submodule:
      return EntryType::Submodule;
    case git::Mode::File:
    case git::Mode::Executable:
      break;
  }
  return EntryType::File;
}

Entry adapt(git::TreeEntry entry) { return {std::move(entry.name), type_of(entry.mode), std::move(entry.id)}; }

bool has_entries(const Entry& entry) { return entry.type == EntryType::Directory && entry.id != kEmptyTree; }

}  // namespace

CommitTree::CommitTree(const git::Repository& repository, const std::optional<git::Id>& tree)
    : repository_(repository), tree_(tree.value_or(kEmptyTree)) {}

Entry CommitTree::root() const { return {"", EntryType::Directory, tree_}; }

std::vector<Entry> CommitTree::list(const Entry& directory) const {
  const std::lock_guard lock(reading);
  std::vector<Entry> entries;
  if (has_entries(directory))
    for (git::TreeEntry& entry : repository_.list(directory.id)) entries.push_back(adapt(std::move(entry)));
  return entries;
}

std::optional<Entry> CommitTree::child(const Entry& directory, std::string_view name) const {
  if (!has_entries(directory)) return std::nullopt;
  const std::lock_guard lock(reading);
  auto entry = repository_.child(directory.id, name);
  return entry ? std::optional(adapt(std::move(*entry))) : std::nullopt;
}

std::size_t CommitTree::size(const Entry& file) const {
  const std::lock_guard lock(reading);
  return repository_.size(file.id);
}

std::string CommitTree::read(const Entry& file) const {
  const std::lock_guard lock(reading);
  return repository_.read(file.id);
}

bool CommitTree::holds(const Entry& file, std::string_view content) const { return file.id == git::blob_id(content); }

}  // namespace stackvend
