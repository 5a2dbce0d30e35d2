#include "daemon/trees/published_files.hpp"

#include "daemon/log.hpp"
#include "daemon/trees/commit_tree.hpp"

namespace stackvend {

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
