#include "daemon/git/trees.hpp"
#include <mutex>
#include "daemon/support/errors.hpp"
#include "daemon/support/files.hpp"
#include "daemon/support/log.hpp"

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

bool CommitTree::has_content(const Entry& file, std::string_view content) const {
  return file.id == git::blob_id(content);
}

namespace {

namespace fs = std::filesystem;

// Empty for what Git does not track either: a pipe, a socket or a device.
std::optional<EntryType> type_at(const fs::path& path) {
  std::error_code error;
  const fs::file_type type = fs::symlink_status(path, error).type();
  if (type == fs::file_type::not_found || error == std::errc::filename_too_long) return std::nullopt;
  if (error) throw fs::filesystem_error("cannot examine", path, error);
  if (type == fs::file_type::symlink) return EntryType::Symlink;
  if (type == fs::file_type::regular) return EntryType::File;
  if (type != fs::file_type::directory) return std::nullopt;
  return fs::exists(path / ".git") ? EntryType::Submodule : EntryType::Directory;
}

bool is_entry_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name != ".git" &&
         name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

}  // namespace

std::optional<fs::path> work_tree_top(fs::path directory) {
  for (; !fs::exists(directory / ".git"); directory = directory.parent_path())
    if (directory == directory.parent_path()) return std::nullopt;
  return directory;
}

WorkingTree::WorkingTree(fs::path directory) : directory_(std::move(directory)) {
  if (!fs::is_directory(directory_)) throw UsageError(directory_.string() + " is not a directory");
  directory_ = fs::canonical(directory_);
  if (!work_tree_top(directory_)) return;
  try {
    checkout_ = git::Repository::open_read_only(directory_).checkout();
  } catch (const git::Failure& failure) {
    log::warning("submodules and a sparse checkout go unnoticed", {{"error", failure.what()}});
  }
}

std::optional<std::string> WorkingTree::left_out_under(const std::string& folder) const {
  const std::string prefix = (directory_ / folder).string() + "/";
  for (const fs::path& path : checkout_.left_out)
    if (path.string().starts_with(prefix)) return path.lexically_relative(directory_).string();
  return std::nullopt;
}

Entry WorkingTree::root() const { return {"", EntryType::Directory, directory_.string()}; }

std::vector<Entry> WorkingTree::list(const Entry& directory) const {
  std::vector<Entry> entries;
  if (directory.type != EntryType::Directory) return entries;
  for (const auto& found : fs::directory_iterator(directory.id))
    if (auto entry = child(directory, found.path().filename().string())) entries.push_back(std::move(*entry));
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

std::optional<Entry> WorkingTree::child(const Entry& directory, std::string_view name) const {
  if (directory.type != EntryType::Directory || !is_entry_name(name)) return std::nullopt;
  const fs::path path = fs::path(directory.id) / name;
  std::optional<EntryType> type = type_at(path);
  if (type == EntryType::Directory && checkout_.submodules.contains(path) && fs::is_empty(path))
    type = EntryType::Submodule;
  if (type == EntryType::File && checkout_.links_as_files.contains(path)) type = EntryType::Symlink;
  return type ? std::optional(Entry{std::string(name), *type, path.string()}) : std::nullopt;
}

std::size_t WorkingTree::size(const Entry& file) const {
  return file.type == EntryType::Symlink ? read(file).size() : fs::file_size(file.id);
}

std::string WorkingTree::read(const Entry& file) const {
  return file.type == EntryType::Symlink && fs::is_symlink(file.id) ? fs::read_symlink(file.id).string()
                                                                    : read_whole_file(file.id);
}

std::vector<web::ManifestFile> read_published(const std::filesystem::path& clone, const std::string& commit,
                                              const std::vector<std::string>& paths) try {
  const git::Repository repository = git::Repository::open_read_only(clone);
  const CommitTree tree(repository, repository.commit(commit).tree);
  std::vector<web::ManifestFile> files;
  for (const std::string& path : paths)
    if (const std::optional<Entry> entry = tree.find(path); entry && entry->type == EntryType::File)
      files.push_back({path, tree.read(*entry)});
  return files;
} catch (const git::Failure& failure) {
  log::debug("the published manifests cannot be read", {{"error", failure.what()}});
  return {};
}

}  // namespace stackvend
