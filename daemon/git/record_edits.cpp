#include "daemon/git/record_edits.hpp"

#include <map>

#include "daemon/git/commit_message.hpp"
#include "daemon/git/trees.hpp"
#include "render/base/vectors.hpp"

namespace stackvend {
namespace {

constexpr const char* kRecordsFolder = "ledger/requests";

std::vector<RecordEdit> edits_inside(const git::Repository& clone, const RecordEdit& folder, git::Mode mode) {
  if (folder.before == folder.after) return {};
  std::map<std::string, RecordEdit> entries;
  for (const auto side : {&RecordEdit::before, &RecordEdit::after})
    if (const std::optional<git::Id>& tree = folder.*side)
      for (const git::TreeEntry& entry : clone.list(*tree))
        if (entry.mode == mode) entries[entry.name].*side = entry.id;
  std::vector<RecordEdit> edits;
  for (const auto& [name, entry] : entries)
    if (entry.before != entry.after) edits.push_back({folder.path + "/" + name, entry.before, entry.after});
  return edits;
}

}  // namespace

std::vector<std::string> differing_files(const git::Repository& clone, const std::optional<git::Id>& before,
                                         const std::optional<git::Id>& after) {
  const auto is_foreign = [](const RecordEdit& edit) {
    return std::ranges::count(kOurFolders, edit.path.substr(1, edit.path.find('/', 1) - 1)) == 0;
  };
  std::set<std::string> paths;
  for (std::vector<RecordEdit> folders{{"", before, after}}; !folders.empty();) {
    const RecordEdit folder = std::move(folders.back());
    folders.pop_back();
    for (RecordEdit& inner : edits_inside(clone, folder, git::Mode::Directory))
      if (!is_foreign(inner)) folders.push_back(std::move(inner));
    for (const git::Mode mode : {git::Mode::File, git::Mode::Executable, git::Mode::Symlink, git::Mode::Submodule})
      for (const RecordEdit& file : edits_inside(clone, folder, mode))
        if (!is_foreign(file)) paths.insert(file.path.substr(1));
  }
  return {paths.begin(), paths.end()};
}

std::optional<git::Id> ledger_requests(const git::Repository& clone, const std::optional<git::Id>& commit) {
  if (!commit) return std::nullopt;
  const auto found = CommitTree(clone, clone.commit(*commit).tree).find(kRecordsFolder);
  return found && found->type == EntryType::Directory ? std::optional(found->id) : std::nullopt;
}

std::vector<RecordEdit> record_edits(const git::Repository& clone, const std::optional<git::Id>& before,
                                     const std::optional<git::Id>& after) {
  const RecordEdit folder{kRecordsFolder, ledger_requests(clone, before), ledger_requests(clone, after)};
  std::vector<RecordEdit> edits;
  for (const RecordEdit& bucket : edits_inside(clone, folder, git::Mode::Directory))
    append(edits, edits_inside(clone, bucket, git::Mode::File));
  return edits;
}

}  // namespace stackvend
