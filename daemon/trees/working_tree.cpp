#include "daemon/trees/working_tree.hpp"

#include "daemon/errors.hpp"
#include "daemon/files.hpp"

namespace stackvend {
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

WorkingTree::WorkingTree(fs::path directory) : directory_(std::move(directory)) {
  if (!fs::is_directory(directory_)) throw UsageError(directory_.string() + " is not a directory");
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
  const std::optional<EntryType> type = type_at(path);
  return type ? std::optional(Entry{std::string(name), *type, path.string()}) : std::nullopt;
}

std::size_t WorkingTree::size(const Entry& file) const {
  return file.type == EntryType::Symlink ? read(file).size() : fs::file_size(file.id);
}

std::string WorkingTree::read(const Entry& file) const {
  return file.type == EntryType::Symlink ? fs::read_symlink(file.id).string() : read_whole_file(file.id);
}

}  // namespace stackvend
