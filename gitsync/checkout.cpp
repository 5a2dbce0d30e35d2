// The ways in which someone's own repository can differ from a whole clone on Linux.
#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

// Whether any setting that matches is this word.
bool has_setting(git_repository* repository, const char* pattern, std::string_view word) {
  const auto settings = acquire<git_config_free>("read the settings", git_repository_config_snapshot, repository);
  const auto is_word = [](const git_config_entry* entry, void* wanted) {
    return entry->value != nullptr && entry->value == *static_cast<std::string_view*>(wanted) ? 1 : 0;
  };
  return git_config_foreach_match(settings.get(), pattern, is_word, &word) == 1;
}

}  // namespace

void Repository::State::blame(const Damage& damage) const {
  if (writable || !has_setting(get(), R"(^remote\..*\.promisor$)", "true")) throw Damage(damage);
  throw Failure(
      "this is a partial clone, and lacks files of the output branch or of the commit that it came from; run `git "
      "fetch --refetch --no-filter origin`, or clone without --filter");
}

Checkout Repository::checkout() const {
  const char* top = git_repository_workdir(state_->get());
  if (top == nullptr) return {};
  const auto index = acquire<git_index_free>("read Git's index", git_repository_index, state_->get());
  const bool links_are_files = has_setting(state_->get(), R"(^core\.symlinks$)", "false");
  Checkout checkout;
  for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
    const git_index_entry& entry = *git_index_get_byindex(index.get(), i);
    const auto path = [&] { return std::filesystem::path(top) / entry.path; };
    if (entry.mode == GIT_FILEMODE_COMMIT) checkout.submodules.insert(path());
    if (entry.mode == GIT_FILEMODE_LINK && links_are_files) checkout.links_as_files.insert(path());
    if ((entry.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0 && !std::filesystem::exists(path()))
      checkout.left_out.insert(path());
  }
  return checkout;
}

}  // namespace stackvend::git
