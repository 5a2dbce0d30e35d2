#include <openssl/sha.h>

#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

namespace fs = std::filesystem;

// Made aside and renamed into place, so that a kill leaves a whole repository or none.
void create_bare(const fs::path& directory) {
  const fs::path aside = directory.string() + ".new";
  fs::remove_all(aside);
  {
    const auto repository = acquire<git_repository_free>("create a clone", git_repository_init, aside.c_str(), 1U);
    const auto config = acquire<git_config_free>("open the clone's settings", git_repository_config, repository.get());
    // Turns off the search for deltas, which takes most of a large push and saves little.
    check(git_config_set_int32(config.get(), "pack.deltaCacheSize", 1), "configure the clone");
  }
  fs::rename(aside, directory);
}

bool is_half_of_a_whole_pack(fs::path file) {
  if (file.extension() != ".pack" && file.extension() != ".idx") return false;
  return fs::exists(file.replace_extension(file.extension() == ".pack" ? ".idx" : ".pack"));
}

// The clone has one owner, so a lock or a partial file in it is left from a process that was killed.
void remove_leftovers(const fs::path& directory) {
  const fs::path objects = directory / "objects";
  std::vector<fs::path> leftovers;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    const fs::path& path = entry.path();
    if (entry.is_directory()) continue;
    if (path.extension() == ".lock" ||
        (path.parent_path() == objects && path.filename().string().starts_with("tmp_")) ||
        (path.parent_path() == objects / "pack" && !is_half_of_a_whole_pack(path)))
      leftovers.push_back(path);
  }
  // Each fetch writes this list, and then removes it if it is empty.
  const fs::path shallow = directory / "shallow";
  if (fs::exists(shallow) && fs::is_empty(shallow)) leftovers.push_back(shallow);
  for (const fs::path& path : leftovers) fs::remove(path);
}

std::map<std::string, std::string> trailers_of(const char* message) {
  git_message_trailer_array found{};
  check(git_message_trailers(&found, message), "read a commit's trailers");
  const Owned<git_message_trailer_array, git_message_trailer_array_free> release(&found);
  std::map<std::string, std::string> trailers;
  for (std::size_t i = 0; i < found.count; ++i) trailers[found.trailers[i].key] = found.trailers[i].value;
  return trailers;
}

Signature signature_of(const git_signature& given) {
  return {given.name, given.email, std::chrono::sys_seconds(std::chrono::seconds(given.when.time))};
}

Mode mode_of(const git_tree_entry* entry) {
  switch (git_tree_entry_filemode(entry)) {
    case GIT_FILEMODE_TREE:
      return Mode::Directory;
    case GIT_FILEMODE_LINK:
      return Mode::Symlink;
    case GIT_FILEMODE_COMMIT:
      return Mode::Submodule;
    case GIT_FILEMODE_BLOB_EXECUTABLE:
      return Mode::Executable;
    default:
      return Mode::File;
  }
}

TreeEntry entry_of(const git_tree_entry* entry) {
  return {git_tree_entry_name(entry), mode_of(entry), to_hex(*git_tree_entry_id(entry))};
}

}  // namespace

RepositoryPtr open_unmended(const fs::path& directory) {
  // git_repository_open_bare leaks when the settings are damaged.
  constexpr unsigned kExactly =
      GIT_REPOSITORY_OPEN_BARE | GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_NO_DOTGIT;
  return acquire<git_repository_free>("open the clone at " + directory.string(), git_repository_open_ext,
                                      directory.c_str(), kExactly, nullptr);
}

RepositoryPtr open_bare(const fs::path& directory) {
  RepositoryPtr repository = open_unmended(directory);
  show_mended_commits(repository.get());
  return repository;
}

// libgit2's own SHA-1 looks for forged collisions, at several times the cost. It still does as objects are stored.
Id blob_id(std::string_view content) {
  const std::string object = ("blob " + std::to_string(content.size()) + '\0').append(content);
  git_oid id{};
  SHA1(reinterpret_cast<const unsigned char*>(object.data()), object.size(), id.id);
  return to_hex(id);
}

std::shared_ptr<git_tree> Repository::State::tree(const Id& id) {
  constexpr std::size_t kFewestEntries = 50;
  constexpr std::size_t kMostKept = 8;
  const git_oid oid = parse_id(id);
  const auto kept =
      std::ranges::find_if(large_trees, [&](const auto& each) { return git_oid_equal(git_tree_id(each.get()), &oid); });
  if (kept != large_trees.end()) {
    large_trees.splice(large_trees.begin(), large_trees, kept);
    return *kept;
  }
  std::shared_ptr<git_tree> found = reading([&] { return find_tree(get(), oid); });
  if (git_tree_entrycount(found.get()) >= kFewestEntries) large_trees.push_front(found);
  if (large_trees.size() > kMostKept) large_trees.pop_back();
  return found;
}

void Repository::State::reopen() {
  large_trees.clear();
  handle = open_bare(writable ? directory : fs::path(git_repository_path(get())));
}

Repository::Repository(std::unique_ptr<State> state) : state_(std::move(state)) {}
Repository::Repository(Repository&&) noexcept = default;
Repository& Repository::operator=(Repository&&) noexcept = default;
Repository::~Repository() = default;

Repository Repository::open_clone(const fs::path& directory) {
  start_library();
  if (!fs::exists(directory)) create_bare(directory);
  if (!fs::is_directory(directory / "objects" / "pack") || !fs::is_directory(directory / "refs"))
    throw Damage("the clone at " + directory.string() + " lacks its objects or references");
  RepositoryPtr handle = open_bare(directory);
  remove_leftovers(directory);
  return Repository(std::make_unique<State>(State{std::move(handle), fs::absolute(directory), true}));
}

Repository Repository::open_read_only(const fs::path& directory) {
  start_library();
  auto handle = acquire<git_repository_free>("open a repository at " + directory.string(), git_repository_open_ext,
                                             directory.c_str(), unsigned{GIT_REPOSITORY_OPEN_CROSS_FS}, nullptr);
  return Repository(std::make_unique<State>(State{std::move(handle), directory, false}));
}

const fs::path& Repository::writable_directory() const {
  state_->for_writing();
  return state_->directory;
}

std::optional<Id> Repository::resolve(const std::string& revision) const {
  const auto commit_of = [&](const std::string& name) -> std::optional<Id> {
    git_object* found = nullptr;
    const int code = git_revparse_single(&found, state_->get(), name.c_str());
    const Owned<git_object, git_object_free> object(found);
    if (code == GIT_ENOTFOUND || code == GIT_EINVALIDSPEC) return std::nullopt;
    check(code, "resolve " + revision);
    const auto peeled =
        acquire<git_object_free>("find the commit of " + revision, git_object_peel, object.get(), GIT_OBJECT_COMMIT);
    return to_hex(*git_object_id(peeled.get()));
  };
  return state_->reading([&] {
    // Git would prefer a tag of the same name, which anyone who may push can make.
    if (!revision.starts_with("refs/"))
      for (const char* branches : {"refs/heads/", "refs/remotes/"})
        if (auto commit = commit_of(branches + revision)) return commit;
    return commit_of(revision);
  });
}

Commit Repository::commit(const Id& id) const {
  const CommitPtr found = state_->reading([&] { return find_commit(state_->get(), id); });
  const char* subject = git_commit_summary(found.get());
  Commit commit{
      .id = id,
      .tree = to_hex(*git_commit_tree_id(found.get())),
      .author = signature_of(*git_commit_author(found.get())),
      .committer = signature_of(*git_commit_committer(found.get())),
      .subject = subject != nullptr ? subject : "",
      .message = git_commit_message(found.get()),
      .trailers = trailers_of(git_commit_message(found.get())),
  };
  if (git_commit_parentcount(found.get()) > 0) commit.parent = to_hex(*git_commit_parent_id(found.get(), 0));
  if (git_commit_parentcount(found.get()) > 1) commit.merged = to_hex(*git_commit_parent_id(found.get(), 1));
  return commit;
}

bool Repository::has_commit(const Id& id) const {
  git_oid oid{};
  if (id.size() != GIT_OID_SHA1_HEXSIZE || git_oid_fromstr(&oid, id.c_str()) < 0) return false;
  return state_->reading([&] {
    git_commit* found = nullptr;
    const int code = git_commit_lookup(&found, state_->get(), &oid);
    git_commit_free(found);
    if (code != GIT_ENOTFOUND) check(code, "read a commit");
    return code == 0;
  });
}

std::optional<SignedText> Repository::signature(const Id& commit) const {
  git_oid id = parse_id(commit);
  git_buf signature{}, text{};
  const Owned<git_buf, git_buf_dispose> release_signature(&signature), release_text(&text);
  const int code = git_commit_extract_signature(&signature, &text, state_->get(), &id, nullptr);
  if (code == GIT_ENOTFOUND) return std::nullopt;
  check(code, "read a commit's signature");
  return SignedText{{signature.ptr, signature.size}, {text.ptr, text.size}};
}

bool Repository::is_shallow() const { return git_repository_is_shallow(state_->get()) == 1; }

bool Repository::contains(const Id& head, const Id& ancestor) const {
  if (head == ancestor) return true;
  const git_oid newer = parse_id(head);
  const git_oid older = parse_id(ancestor);
  return state_->reading([&] {
    const int descends = git_graph_descendant_of(state_->get(), &newer, &older);
    check(descends, "compare two commits");
    return descends == 1;
  });
}

std::optional<Id> Repository::merge_base(const Id& one, const Id& other) const {
  const git_oid first = parse_id(one);
  const git_oid second = parse_id(other);
  return state_->reading([&]() -> std::optional<Id> {
    git_oid base{};
    const int code = git_merge_base(&base, state_->get(), &first, &second);
    if (code == GIT_ENOTFOUND) return std::nullopt;
    check(code, "find a common ancestor");
    return to_hex(base);
  });
}

void Repository::walk(const Id& head, const std::function<bool(const Commit&)>& visit) const {
  for (std::optional<Id> next = head; next;) {
    const Commit current = commit(*next);
    if (!visit(current)) return;
    next = current.parent;
  }
}

std::vector<TreeEntry> Repository::list(const Id& tree) const {
  const auto found = state_->tree(tree);
  std::vector<TreeEntry> entries(git_tree_entrycount(found.get()));
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = entry_of(git_tree_entry_byindex(found.get(), i));
  // Git sorts a directory as if its name ended in a slash.
  if (!std::ranges::is_sorted(entries, {}, &TreeEntry::name)) std::ranges::sort(entries, {}, &TreeEntry::name);
  return entries;
}

std::optional<TreeEntry> Repository::child(const Id& tree, std::string_view name) const {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  const auto found = state_->tree(tree);
  const git_tree_entry* entry = git_tree_entry_byname(found.get(), std::string(name).c_str());
  return entry != nullptr ? std::optional(entry_of(entry)) : std::nullopt;
}

std::size_t Repository::size(const Id& blob) const {
  const git_oid id = parse_id(blob);
  std::size_t bytes = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  state_->reading(
      [&] { check(git_odb_read_header(&bytes, &type, objects_of(state_->get()).get(), &id), "read a file's size"); });
  return bytes;
}

std::string Repository::read(const Id& blob) const {
  const git_oid id = parse_id(blob);
  const auto found =
      state_->reading([&] { return acquire<git_blob_free>("read a file", git_blob_lookup, state_->get(), &id); });
  std::string content(static_cast<const char*>(git_blob_rawcontent(found.get())), git_blob_rawsize(found.get()));
  if (blob_id(content) != blob) throw Damage("the stored file " + blob + " is not what its ID says");
  return content;
}

}  // namespace stackvend::git
