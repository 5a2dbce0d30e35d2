#include "gitsync/odd_commits.hpp"

#include <git2/sys/odb_backend.h>

#include <mutex>

#include "gitsync/repository_state.hpp"
#include "render/base/text.hpp"

namespace stackvend::git {
namespace {

std::mutex mended_mutex;
std::map<Id, std::string> mended;

// Keeps the tree, the parents, the message and, if there is one, the time.
std::string mended_text(std::string_view commit) {
  const std::size_t message = std::min(commit.find("\n\n"), commit.size());
  std::string text, time = "0";
  for (const std::string& line : split(commit.substr(0, message), '\n')) {
    if (matches(line, "^(tree|parent) [0-9a-f]{40}$")) text += line + "\n";
    if (const std::vector<std::string> words = split(line, ' '); matches(line, " [0-9]{1,10} [-+][0-9]{4}$"))
      time = words[words.size() - 2];
  }
  const std::string person = " unknown <unknown> " + time + " +0000\n";
  return text + "author" + person + "committer" + person +
         std::string(commit.substr(std::min(message + 1, commit.size())));
}

bool parses(git_repository* repository, const git_oid& id) {
  git_commit* commit = nullptr;
  const int code = git_commit_lookup(&commit, repository, &id);
  git_commit_free(commit);
  return code == 0;
}

}  // namespace

void show_mended_commits(git_repository* repository) {
  const std::scoped_lock lock(mended_mutex);
  if (mended.empty()) return;
  const ObjectsPtr objects = objects_of(repository);
  git_odb_backend* memory = add_stand_ins(repository);
  for (const auto& [hex, text] : mended) {
    const git_oid id = parse_id(hex);
    // They are known for the whole process, and this may be another repository.
    if (git_odb_exists(objects.get(), &id) != 0)
      check(memory->write(memory, &id, text.data(), text.size(), GIT_OBJECT_COMMIT), "mend a commit");
  }
}

bool mend_odd_commits(const std::filesystem::path& directory) try {
  if (const int sort = git_error_last()->klass; sort != GIT_ERROR_INVALID && sort != GIT_ERROR_OBJECT) return false;
  const RepositoryPtr repository = open_unmended(directory);
  const ObjectsPtr objects = objects_of(repository.get());
  bool found = false;
  for (const git_oid& id : all_ids(objects.get())) {
    std::size_t size = 0;
    git_object_t type = GIT_OBJECT_INVALID;
    check(git_odb_read_header(&size, &type, objects.get(), &id), "read an object");
    if (type != GIT_OBJECT_COMMIT || parses(repository.get(), id)) continue;
    const auto raw = acquire<git_odb_object_free>("read a commit", git_odb_read, objects.get(), &id);
    const std::scoped_lock lock(mended_mutex);
    mended[to_hex(id)] = mended_text({static_cast<const char*>(git_odb_object_data(raw.get())), size});
    found = true;
  }
  return found;
} catch (const Failure&) {
  return false;
}

}  // namespace stackvend::git
