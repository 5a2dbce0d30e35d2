#include "daemon/ladders/content_repository.hpp"

#include <algorithm>
#include <map>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

// A request's author chooses the repository, and a small one can describe an enormous tree.
constexpr std::size_t kMostFiles = 2000;
constexpr int kMostDirectories = 10'000;
constexpr int kDeepest = 64;
constexpr int kMostCommits = 1000;
constexpr std::size_t kListedFiles = 100;

using Content = std::optional<git::Id>;
using MaybeEntry = std::optional<git::TreeEntry>;

Content directory_of(const MaybeEntry& entry) {
  return entry && entry->mode == git::Mode::Directory ? Content(entry->id) : std::nullopt;
}

MaybeEntry file_of(const MaybeEntry& entry) { return directory_of(entry) ? std::nullopt : entry; }

MaybeEntry entry_at(const git::Repository& clone, const Content& tree, const std::string& path) {
  if (!tree) return std::nullopt;
  MaybeEntry entry = git::TreeEntry{"", git::Mode::Directory, *tree};
  for (const std::string& name : split(path, '/')) {
    if (name.empty() || name == ".") continue;
    const Content directory = directory_of(entry);
    if (!directory) return std::nullopt;
    entry = clone.child(*directory, name);
  }
  return entry;
}

struct ComparedFile {
  store::FileDifference difference;
  MaybeEntry in_rung;
};

// Visits only the directories that differ.
class TreeDiff {
 public:
  explicit TreeDiff(const git::Repository& clone) : clone_(clone) {}

  void add(const Content& rung, const Content& source, const std::string& prefix = "", int depth = 0) {
    if (rung == source || !within(++directories_ <= kMostDirectories && depth <= kDeepest)) return;
    std::map<std::string, std::pair<MaybeEntry, MaybeEntry>> entries;
    for (const git::TreeEntry& entry : list(rung)) entries[entry.name].first = entry;
    for (const git::TreeEntry& entry : list(source)) entries[entry.name].second = entry;
    for (const auto& [name, sides] : entries) {
      if (!complete) return;
      add_file(prefix + name, file_of(sides.first), file_of(sides.second));
      add(directory_of(sides.first), directory_of(sides.second), prefix + name + "/", depth + 1);
    }
  }

  std::vector<ComparedFile> files;
  bool complete = true;

 private:
  bool within(bool limit_holds) { return complete = complete && limit_holds; }

  std::vector<git::TreeEntry> list(const Content& tree) const {
    return tree ? clone_.list(*tree) : std::vector<git::TreeEntry>();
  }

  void add_file(const std::string& path, const MaybeEntry& rung, const MaybeEntry& source) {
    using enum store::FileState;
    if (rung == source || !within(files.size() < kMostFiles)) return;
    const store::FileState in_one = rung ? OnlyInRung : OnlyInSource;
    files.push_back({{.path = path, .state = rung && source ? Different : in_one, .own_change = true}, rung});
  }

  const git::Repository& clone_;
  int directories_ = 0;
};

// Each content that the first parents of `head` had, newest first, back to `base` if that is among them.
std::vector<Content> line_of(const git::Repository& clone, const git::Id& head, const std::optional<git::Id>& base,
                             const std::string& path) {
  std::vector<Content> line;
  int commits = 0;
  clone.walk(head, [&](const git::Commit& commit) {
    const Content content = directory_of(entry_at(clone, commit.tree, path));
    if (line.empty() || line.back() != content) line.push_back(content);
    return commit.id != base && ++commits < kMostCommits;
  });
  return line;
}

// Each content that the source has had since the two last agreed.
std::vector<Content> offered_by_source(const git::Repository& clone, const git::Id& rung, const git::Id& source,
                                       const std::string& path) {
  const std::optional<git::Id> base = clone.merge_base(rung, source);
  std::vector<Content> offered = line_of(clone, source, base, path);
  // After a merge back into the source, the base is on a second parent.
  if (base) {
    const Content shared = content_at(clone, *base, path);
    if (std::ranges::find(offered, shared) == offered.end()) offered.insert(offered.begin(), shared);
  }
  for (const Content& held : line_of(clone, rung, base, path))
    if (const auto agreed = std::ranges::find(offered, held); agreed != offered.end())
      return {offered.begin(), std::next(agreed)};
  // Unrelated branches agreed only on having nothing.
  if (!base) offered.emplace_back();
  return offered;
}

}  // namespace

std::optional<git::Id> content_at(const git::Repository& clone, const git::Id& commit, const std::string& path) {
  return directory_of(entry_at(clone, clone.commit(commit).tree, path));
}

store::Difference compare_content(const git::Repository& clone, const git::Id& rung, const git::Id& source,
                                  const std::string& path, const std::stop_token& stop) {
  TreeDiff diff(clone);
  diff.add(content_at(clone, rung, path), content_at(clone, source, path));
  for (const Content& offered : offered_by_source(clone, rung, source, path)) {
    if (stop.stop_requested()) throw git::Failure("the comparison was cancelled");
    for (auto& [file, in_rung] : diff.files)
      file.own_change = file.own_change && file_of(entry_at(clone, offered, file.path)) != in_rung;
  }
  // What a promotion could overwrite comes first, so that the cut keeps it.
  const auto is_own = [](const ComparedFile& file) { return file.difference.own_change; };
  std::ranges::stable_partition(diff.files, is_own);
  store::Difference difference{.count = std::ssize(diff.files)};
  if (const bool own = std::ranges::any_of(diff.files, is_own); own || diff.complete) difference.own_change = own;
  diff.files.resize(std::min(diff.files.size(), kListedFiles));
  for (ComparedFile& file : diff.files) difference.files.push_back(std::move(file.difference));
  return difference;
}

}  // namespace stackvend
