#include "daemon/git/branch_drift.hpp"

#include <map>

#include "daemon/git/record_edits.hpp"
#include "daemon/git/trees.hpp"
#include "render/base/text.hpp"
#include "render/engine/decide/output.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {
namespace {

// Deleting the whole folder must not give a row for each request of a fleet.
constexpr std::size_t kMostFilesTraced = 1000;
constexpr std::size_t kMostFilesNamed = 100;

std::optional<Identity> owner_of_file(const Tree& ours, const std::string& path) {
  const std::optional<Entry> file = ours.find(path);
  if (!file || file->type != EntryType::File) return std::nullopt;
  if (path.starts_with("ledger/")) {
    const std::optional<Record> record = decode_record(ours.read(*file));
    return record ? std::optional(record->id) : std::nullopt;
  }
  const Json manifest = Output(&ours).find_manifest(path).value_or(Json::object());
  const std::vector<std::string> named = split(text_at(manifest, "/metadata/annotations/stackvend~1request"), '/');
  if (named.size() != 2) return std::nullopt;
  return Identity{named[0], text_at(manifest, "/metadata/namespace"), named[1]};
}

}  // namespace

std::vector<store::Drift> drift_of(const git::Repository& clone, const ForeignEdit& edit,
                                   const std::optional<git::Id>& ours) {
  const CommitTree tree(clone, ours);
  std::map<std::optional<Identity>, std::vector<std::string>> files;
  std::size_t traced = 0;
  for (const std::string& path : differing_files(clone, edit.before, edit.after))
    files[++traced <= kMostFilesTraced ? owner_of_file(tree, path) : std::nullopt].push_back(path);
  if (files.empty()) return {{store::DriftKind::Branch, edit.commit, edit.what}};
  std::vector<store::Drift> drift;
  for (const auto& [owner, paths] : files) {
    store::Drift entry{store::DriftKind::Branch, edit.commit,
                       edit.what + ". Files: " + join_some(paths, kMostFilesNamed)};
    if (owner) entry.request = {owner->kind, owner->namespace_, owner->name};
    if (owner && !drift.empty()) entry.subject += " " + to_string(*owner);
    drift.push_back(std::move(entry));
  }
  return drift;
}

}  // namespace stackvend
