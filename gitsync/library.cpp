#include "gitsync/library.hpp"

#include <git2/sys/mempack.h>

#include <git2/sys/alloc.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>

#include "gitsync/allocator.hpp"
#include "gitsync/net/http.hpp"

namespace stackvend::git {
namespace {

constexpr std::size_t kOpenPacks = 16;
constexpr std::size_t kWindowBytes = 2 << 20;
constexpr std::size_t kMappedBytes = 8 << 20;
constexpr ssize_t kCachedBytes = 4 << 20;

void apply_silence_timeout(int milliseconds) {
  net::usual_silence() = std::chrono::milliseconds(milliseconds);
  check(git_libgit2_opts(GIT_OPT_SET_SERVER_CONNECT_TIMEOUT, milliseconds), "set the connect timeout");
  check(git_libgit2_opts(GIT_OPT_SET_SERVER_TIMEOUT, milliseconds), "set the read timeout");
}

void set_up() {
  check(git_libgit2_init(), "start libgit2");
  // A remote that hangs up must be an error, not the end of the process.
  std::signal(SIGPIPE, SIG_IGN);
  // Each fetch leaves a pack, and each open pack holds a descriptor.
  check(git_libgit2_opts(GIT_OPT_SET_MWINDOW_FILE_LIMIT, kOpenPacks), "limit open packs");
  check(git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, kWindowBytes), "limit mapped packs");
  check(git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, kMappedBytes), "limit mapped packs");
  check(git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, kCachedBytes), "limit the object cache");
  // Mended commits and hollow trees differ from their IDs. Files are checked as they are read, and damage to the rest
  // is found by zlib's checksum, as in Git itself.
  check(git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0), "allow stand-ins for objects");
  // The account's own Git settings, such as URL rewriting, must not change where we publish.
  for (const int level : {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG, GIT_CONFIG_LEVEL_GLOBAL})
    check(git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, ""), "ignore Git's settings");
  // The ownership check guards hooks and settings that run programs. libgit2 runs none, and CI checkouts and
  // mounted volumes often belong to another user.
  check(git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0), "allow other owners");
  apply_silence_timeout(static_cast<int>(net::usual_silence().count()));
}

}  // namespace

void fail(const std::string& text) {
  constexpr std::array kOfStoredData{GIT_ERROR_ZLIB,   GIT_ERROR_REPOSITORY, GIT_ERROR_CONFIG,  GIT_ERROR_ODB,
                                     GIT_ERROR_OBJECT, GIT_ERROR_TREE,       GIT_ERROR_INDEXER, GIT_ERROR_REFERENCE};
  const git_error* error = git_error_last();
  if (error != nullptr && std::ranges::count(kOfStoredData, error->klass) > 0) throw Damage(text);
  throw Failure(text);
}

void use_allocator(const Allocator& allocator) {
  git_allocator functions{allocator.allocate, allocator.reallocate, allocator.release};
  check(git_libgit2_opts(GIT_OPT_SET_ALLOCATOR, &functions), "set the allocator");
}

void start_library() {
  static std::once_flag once;
  std::call_once(once, set_up);
}

void set_silence_timeout(std::chrono::milliseconds timeout) {
  start_library();
  apply_silence_timeout(static_cast<int>(std::min<std::int64_t>(timeout.count(), std::numeric_limits<int>::max())));
}

void trust_host_keys(const std::filesystem::path& known_hosts, const std::filesystem::path& scratch) {
  start_library();
  const std::filesystem::path link = scratch / ".ssh" / "known_hosts";
  std::filesystem::create_directories(link.parent_path());
  std::filesystem::remove(link);
  std::filesystem::create_symlink(std::filesystem::absolute(known_hosts), link);
  check(git_libgit2_opts(GIT_OPT_SET_HOMEDIR, std::filesystem::absolute(scratch).c_str()), "set the known hosts");
}

bool has_secret(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return false;
  std::string_view authority = url.substr(scheme_end + 3);
  authority = authority.substr(0, authority.find('/'));
  const std::size_t at = authority.rfind('@');
  if (at == std::string_view::npos) return false;
  // Over HTTP, hosts accept a token in the place of the user's name.
  return !url.starts_with("ssh") || authority.substr(0, at).find(':') != std::string_view::npos;
}

bool is_branch_name(const std::string& name) {
  start_library();
  int valid = 0;
  return name.find('\0') == std::string::npos && git_branch_name_is_valid(&valid, name.c_str()) == 0 && valid != 0;
}

std::string last_error() {
  const git_error* error = git_error_last();
  return error != nullptr && error->message != nullptr ? error->message : "unknown error";
}

git_oid parse_id(std::string_view hex) {
  git_oid id{};
  if (hex.size() != GIT_OID_SHA1_HEXSIZE || git_oid_fromstrn(&id, hex.data(), hex.size()) < 0)
    throw Failure("not an object ID: " + std::string(hex));
  return id;
}

std::string to_hex(const git_oid& id) {
  std::string hex(GIT_OID_SHA1_HEXSIZE, '0');
  git_oid_fmt(hex.data(), &id);
  return hex;
}

ObjectsPtr objects_of(git_repository* repository) {
  return acquire<git_odb_free>("open the objects", git_repository_odb, repository);
}

git_odb_backend* add_stand_ins(git_repository* repository) {
  git_odb_backend* memory = nullptr;
  check(git_mempack_new(&memory), "keep objects in memory");
  // As an alternate it is read first, and never written.
  check(git_odb_add_alternate(objects_of(repository).get(), memory, std::numeric_limits<short>::max()),
        "keep objects in memory");
  return memory;
}

std::vector<git_oid> all_ids(git_odb* objects) {
  std::vector<git_oid> ids;
  const auto keep = [](const git_oid* id, void* into) {
    static_cast<std::vector<git_oid>*>(into)->push_back(*id);
    return 0;
  };
  check(git_odb_foreach(objects, keep, &ids), "list the objects");
  return ids;
}

CommitPtr find_commit(git_repository* repository, std::string_view id) {
  const git_oid oid = parse_id(id);
  return acquire<git_commit_free>("read a commit", git_commit_lookup, repository, &oid);
}

TreePtr find_tree(git_repository* repository, const git_oid& id) {
  return acquire<git_tree_free>("read a tree", git_tree_lookup, repository, &id);
}

}  // namespace stackvend::git
