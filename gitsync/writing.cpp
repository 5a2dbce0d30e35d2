#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>

#include <future>
#include <thread>

#include "gitsync/repository_state.hpp"

namespace stackvend::git {
namespace {

// A file for each object is slow, so many changes go straight into packs.
constexpr std::size_t kMostLooseChanges = 1000;
constexpr unsigned kMostWriters = 4;

using Builder = Owned<git_treebuilder, git_treebuilder_free>;
using Change = PathChanges::const_iterator;

Builder builder_from(git_repository* repository, const std::optional<git_oid>& base) {
  const TreePtr tree = base ? find_tree(repository, *base) : nullptr;
  return acquire<git_treebuilder_free>("start a tree", git_treebuilder_new, repository, tree.get());
}

std::optional<git_oid> parse_optional(const std::optional<Id>& id) {
  return id ? std::optional(parse_id(*id)) : std::nullopt;
}

git_oid finish(const Builder& builder) {
  git_oid id{};
  check(git_treebuilder_write(&id, builder.get()), "write a tree");
  return id;
}

void put(const Builder& builder, const std::string& name, const git_oid& id, git_filemode_t mode) {
  check(git_treebuilder_insert(nullptr, builder.get(), name.c_str(), &id, mode), "add " + name + " to a tree");
}

void drop(const Builder& builder, const std::string& name) {
  if (git_treebuilder_get(builder.get(), name.c_str()) != nullptr)
    check(git_treebuilder_remove(builder.get(), name.c_str()), "remove " + name + " from a tree");
}

std::optional<git_oid> subtree(const Builder& builder, const std::string& name) {
  const git_tree_entry* entry = git_treebuilder_get(builder.get(), name.c_str());
  if (!is_tree(entry)) return std::nullopt;
  return *git_tree_entry_id(entry);
}

struct Destination {
  git_repository* repository = nullptr;
  bool files_are_stored = false;
};

git_oid write_blob(const Destination& to, const std::string& name, const std::string& content) {
  if (to.files_are_stored) return parse_id(blob_id(content));
  git_oid id{};
  check(git_blob_create_from_buffer(&id, to.repository, content.data(), content.size()), "write " + name);
  return id;
}

void change_file(const Destination& to, const Builder& builder, const std::string& name,
                 const std::optional<std::string>& content) {
  if (content) {
    put(builder, name, write_blob(to, name, *content), GIT_FILEMODE_BLOB);
  } else if (!subtree(builder, name)) {
    drop(builder, name);
  }
}

// The paths in [first, last) share their first `depth` characters, which name the directory being built.
void apply(const Destination& to, const Builder& builder, Change first, Change last, std::size_t depth) {
  while (first != last) {
    const std::string& path = first->first;
    const std::size_t slash = path.find('/', depth);
    if (slash == std::string::npos) {
      change_file(to, builder, path.substr(depth), first->second);
      ++first;
      continue;
    }
    const std::string_view prefix(path.data(), slash + 1);
    const auto end = std::find_if(first, last, [&](const auto& change) { return !change.first.starts_with(prefix); });
    const std::string name = path.substr(depth, slash - depth);
    const std::optional<git_oid> existing = subtree(builder, name);
    const Builder inner = builder_from(to.repository, existing);
    apply(to, inner, first, end, prefix.size());
    if (git_treebuilder_entrycount(inner.get()) > 0)
      put(builder, name, finish(inner), GIT_FILEMODE_TREE);
    else if (existing)
      drop(builder, name);
    first = end;
  }
}

// What `fill` writes, through the repository or straight to the backend, becomes one pack.
void write_pack(const std::filesystem::path& directory,
                const std::function<void(git_repository*, git_odb_backend*)>& fill) {
  const RepositoryPtr repository = open_bare(directory);
  git_odb_backend* memory = nullptr;
  check(git_mempack_new(&memory), "start a pack");
  check(git_odb_add_backend(objects_of(repository.get()).get(), memory, std::numeric_limits<short>::max()),
        "start a pack");
  fill(repository.get(), memory);

  const auto pack = acquire<git_packbuilder_free>("start a pack", git_packbuilder_new, repository.get());
  check(git_mempack_write_thin_pack(memory, pack.get()), "fill a pack");
  if (git_packbuilder_object_count(pack.get()) == 0) return;
  // git_packbuilder_write would map the file anew for each object. The indexer stalls on more than half a window.
  constexpr std::size_t kBytesAtOnce = 256U << 10U;
  git_buf bytes{};
  const Owned<git_buf, git_buf_dispose> release(&bytes);
  check(git_packbuilder_write_buf(&bytes, pack.get()), "fill a pack");
  const std::filesystem::path packs = directory / "objects" / "pack";
  const auto indexer = acquire<git_indexer_free>("write a pack", git_indexer_new, packs.c_str(), 0U, nullptr, nullptr);
  git_indexer_progress progress{};
  for (std::size_t done = 0; done < bytes.size; done += kBytesAtOnce)
    check(git_indexer_append(indexer.get(), bytes.ptr + done, std::min(kBytesAtOnce, bytes.size - done), &progress),
          "write a pack");
  check(git_indexer_commit(indexer.get(), &progress), "write a pack");
}

void store_files(const std::filesystem::path& directory, Change first, Change last) {
  write_pack(directory, [&](git_repository* /*repository*/, git_odb_backend* memory) {
    for (const auto& [path, content] : std::ranges::subrange(first, last)) {
      if (!content) continue;
      // Past the object database, which would list the folder of packs again for each file that it lacks.
      const git_oid id = parse_id(blob_id(*content));
      check(memory->write(memory, &id, content->data(), content->size(), GIT_OBJECT_BLOB), "write " + path);
    }
  });
}

// Compressing the files takes most of the time, so each core gets a part of them.
git_oid apply_as_packs(const std::filesystem::path& directory, const std::optional<git_oid>& base,
                       const PathChanges& changes) {
  const auto first = changes.begin(), last = changes.end();
  const std::ptrdiff_t part =
      1 + std::ssize(changes) / std::clamp(std::thread::hardware_concurrency(), 1U, kMostWriters);
  std::vector<std::future<void>> writers;
  for (Change from = first; from != last;) {
    const auto to = std::ranges::next(from, part, last);
    writers.push_back(std::async(std::launch::async, store_files, directory, std::exchange(from, to), to));
  }
  for (std::future<void>& writer : writers) writer.get();

  git_oid tree{};
  write_pack(directory, [&](git_repository* repository, git_odb_backend* /*memory*/) {
    const Builder builder = builder_from(repository, base);
    apply({repository, true}, builder, first, last, 0);
    tree = finish(builder);
  });
  return tree;
}

}  // namespace

Id Repository::write_tree(const std::optional<Id>& base, const PathChanges& changes) {
  git_repository* repository = state_->for_writing();
  if (base && changes.empty()) return *base;
  if (changes.size() > kMostLooseChanges) {
    const git_oid tree = apply_as_packs(state_->directory, parse_optional(base), changes);
    state_->reopen();  // drops the trees that a large pass has read
    return to_hex(tree);
  }
  const Builder builder = builder_from(repository, parse_optional(base));
  apply({repository}, builder, changes.begin(), changes.end(), 0);
  return to_hex(finish(builder));
}

Id Repository::graft(const std::optional<Id>& base, const std::optional<Id>& donor,
                     const std::vector<std::string>& names) {
  git_repository* repository = state_->for_writing();
  const Builder builder = builder_from(repository, parse_optional(base));
  const Builder source = builder_from(repository, parse_optional(donor));
  for (const std::string& name : names) {
    if (const git_tree_entry* entry = git_treebuilder_get(source.get(), name.c_str()))
      put(builder, name, *git_tree_entry_id(entry), git_tree_entry_filemode(entry));
    else
      drop(builder, name);
  }
  return to_hex(finish(builder));
}

Id Repository::write_commit(const Id& tree, const std::optional<Id>& parent, const Signature& author,
                            const std::string& message, const Signer& signer) {
  git_repository* repository = state_->for_writing();
  const auto signature =
      acquire<git_signature_free>("name a commit's author", git_signature_new, author.name.c_str(),
                                  author.email.c_str(), git_time_t{author.time.time_since_epoch().count()}, 0);
  const TreePtr root = find_tree(repository, parse_id(tree));
  const CommitPtr previous = parent ? find_commit(repository, *parent) : nullptr;
  const git_commit* parents = previous.get();
  git_buf buffer{};
  const Owned<git_buf, git_buf_dispose> release(&buffer);
  check(git_commit_create_buffer(&buffer, repository, signature.get(), signature.get(), nullptr, message.c_str(),
                                 root.get(), parent ? 1 : 0, &parents),
        "compose a commit");
  const std::string armoured = signer ? signer(buffer.ptr) : "";
  git_oid id{};
  check(git_commit_create_with_signature(&id, repository, buffer.ptr, signer ? armoured.c_str() : nullptr, nullptr),
        "write a commit");
  return to_hex(id);
}

void Repository::set_reference(const std::string& name, const Id& commit) {
  git_repository* repository = state_->for_writing();
  const git_oid id = parse_id(commit);
  git_oid current{};
  if (git_reference_name_to_id(&current, repository, name.c_str()) == 0 && git_oid_equal(&current, &id) != 0) return;
  acquire<git_reference_free>("set " + name, git_reference_create, repository, name.c_str(), &id, 1, nullptr);
}

}  // namespace stackvend::git
