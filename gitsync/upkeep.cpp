#include <format>
#include <span>

#include "gitsync/repository_state.hpp"
#include "gitsync/session.hpp"

namespace stackvend::git {
namespace {

namespace fs = std::filesystem;

constexpr int kJobsPerOpening = 20;  // an open repository never gives memory back
constexpr std::uintmax_t kSmallPackBytes = 1 << 20;
constexpr std::ptrdiff_t kMostSmallPacks = 32;
// A fleet's first commit leaves dozens of large packs, and merging them takes seconds.
constexpr std::size_t kMostPacks = 128;
constexpr std::size_t kPacksAfterMerge = 112;
constexpr std::ptrdiff_t kMostLoosePerFolder = 8;  // of the 256 that IDs spread over
constexpr std::size_t kLoosePerPack = 20'000;      // bounds the pause

std::vector<fs::path> packs_smallest_first(const fs::path& directory) {
  std::vector<std::pair<std::uintmax_t, fs::path>> sized;
  for (const auto& entry : fs::directory_iterator(directory / "objects" / "pack")) {
    fs::path pack = fs::path(entry.path()).replace_extension(".pack");
    if (entry.path().extension() == ".idx" && fs::exists(pack)) sized.emplace_back(fs::file_size(pack), pack);
  }
  std::ranges::sort(sized);
  std::vector<fs::path> packs;
  packs.reserve(sized.size());
  for (auto& [size, pack] : sized) packs.push_back(std::move(pack));
  return packs;
}

fs::path index_of(fs::path pack) { return pack.replace_extension(".idx"); }

void add_objects_of(const fs::path& pack, git_packbuilder* builder) {
  const auto database = acquire<git_odb_free>("open a pack", git_odb_new);
  git_odb_backend* backend = nullptr;
  check(git_odb_backend_one_pack(&backend, index_of(pack).c_str()), "open a pack");
  check(git_odb_add_backend(database.get(), backend, 1), "open a pack");
  for (const git_oid& id : all_ids(database.get())) check(git_packbuilder_insert(builder, &id, nullptr), "read a pack");
}

std::vector<fs::path> packs_to_merge(const fs::path& directory) {
  std::vector<fs::path> packs = packs_smallest_first(directory);
  const auto small =
      std::ranges::count_if(packs, [](const fs::path& pack) { return fs::file_size(pack) < kSmallPackBytes; });
  if (small > kMostSmallPacks)
    packs.resize(small);
  else
    packs.resize(packs.size() > kMostPacks ? packs.size() - kPacksAfterMerge + 1 : 0);
  return packs;
}

// Copies every object, reachable or not, so that nothing can be lost.
void merge_packs(git_repository* repository, std::span<const fs::path> packs) {
  const auto builder = acquire<git_packbuilder_free>("start a pack", git_packbuilder_new, repository);
  for (const fs::path& pack : packs) add_objects_of(pack, builder.get());
  check(git_packbuilder_write(builder.get(), nullptr, 0, nullptr, nullptr), "write a pack");
  const std::string merged = std::string("pack-") + git_packbuilder_name(builder.get());
  for (const fs::path& pack : packs) {
    if (pack.stem() == merged) continue;
    fs::remove(index_of(pack));
    fs::remove(pack);
  }
}

bool has_many_loose(const fs::path& objects) {
  std::error_code missing;
  return std::distance(fs::directory_iterator(objects / "ff", missing), {}) > kMostLoosePerFolder;
}

// Each commit of ours leaves its objects loose, at a block and an inode apiece.
void pack_loose(git_repository* repository, const fs::path& objects) {
  const auto builder = acquire<git_packbuilder_free>("start a pack", git_packbuilder_new, repository);
  std::vector<fs::path> packed;
  for (int folder = 0; folder < 256 && packed.size() < kLoosePerPack; ++folder) {
    const std::string prefix = std::format("{:02x}", folder);
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(objects / prefix, missing)) {
      git_oid id{};
      if (git_oid_fromstr(&id, (prefix + entry.path().filename().string()).c_str()) < 0) continue;
      check(git_packbuilder_insert(builder.get(), &id, nullptr), "read a loose object");
      packed.push_back(entry.path());
    }
  }
  check(git_packbuilder_write(builder.get(), nullptr, 0, nullptr, nullptr), "write a pack");
  for (const fs::path& file : packed) fs::remove(file);
}

}  // namespace

void Repository::upkeep() {
  if (++state_->jobs_since_opening < kJobsPerOpening) return;
  const RepositoryPtr unmended = open_unmended(writable_directory());
  git_repository* repository = unmended.get();
  state_->jobs_since_opening = 0;
  if (has_many_loose(state_->directory / "objects") && !transfers_running(state_->directory))
    pack_loose(repository, state_->directory / "objects");
  const std::vector<fs::path> packs = packs_to_merge(state_->directory);
  if (!packs.empty() && !transfers_running(state_->directory)) merge_packs(repository, packs);
  state_->reopen();
}

}  // namespace stackvend::git
