#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

// From the files, as libgit2's own list leaves out a damaged one. A clone never packs its references.
std::map<std::string, git_oid> references_of(git_repository* repository, const std::string& folder) {
  const std::filesystem::path top = git_repository_path(repository);
  std::map<std::string, git_oid> references;
  std::error_code missing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(top / folder, missing)) {
    if (entry.is_directory() || entry.path().extension() == ".lock") continue;
    const std::string name = entry.path().lexically_relative(top).generic_string();
    check(git_reference_name_to_id(&references[name], repository, name.c_str()), "read " + name);
  }
  return references;
}

// Throws if any object that they lead to is missing.
auto gather(git_repository* repository, const std::map<std::string, git_oid>& references) {
  const auto walk = acquire<git_revwalk_free>("walk the history", git_revwalk_new, repository);
  for (const auto& [name, id] : references) check(git_revwalk_push(walk.get(), &id), "read " + name);
  auto pack = acquire<git_packbuilder_free>("start a pack", git_packbuilder_new, repository);
  check(git_packbuilder_insert_walk(pack.get(), walk.get()), "walk the history");
  return pack;
}

}  // namespace

bool Repository::is_sound(const std::stop_token& stop) try {
  if (state_->found_sound) return true;
  const RepositoryPtr fresh = open_unmended(state_->directory);
  const ObjectsPtr objects = objects_of(fresh.get());
  for (const git_oid& id : all_ids(objects.get())) {
    if (stop.stop_requested()) return true;
    const auto object = acquire<git_odb_object_free>("read an object", git_odb_read, objects.get(), &id);
    git_oid actual{};
    check(git_odb_hash(&actual, git_odb_object_data(object.get()), git_odb_object_size(object.get()),
                       git_odb_object_type(object.get())),
          "hash an object");
    if (git_oid_equal(&actual, &id) == 0) return false;
  }
  state_->reopen();
  state_->reading([&] { gather(state_->get(), references_of(state_->get(), "refs")); });
  return state_->found_sound = true;
} catch (const Failure&) {
  return false;
}

void Repository::rescue(const std::filesystem::path& damaged, const std::string& folder) {
  const RepositoryPtr from = open_unmended(damaged);
  const std::map<std::string, git_oid> references = references_of(from.get(), folder);
  if (references.empty()) return;
  const std::filesystem::path packs = writable_directory() / "objects" / "pack";
  check(git_packbuilder_write(gather(from.get(), references).get(), packs.c_str(), 0, nullptr, nullptr),
        "write a pack");
  state_->reopen();
  for (const auto& [name, id] : references) set_reference(name, to_hex(id));
}

}  // namespace stackvend::git
