#include "daemon/ladders/content_repository.hpp"

#include <format>
#include <set>
#include <utility>

#include "daemon/support/log.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

using store::RungDrift;

void conclude(store::RungLook& look, RungDrift drift, std::string reason, std::string message) {
  look.drift = look.rung.source_rung ? drift : RungDrift::Source;
  look.reason = std::move(reason);
  look.message = std::move(message);
}

std::optional<git::Id> revision_of(const store::Ladder& ladder, const std::optional<std::string>& name,
                                   const git::Heads& heads) {
  for (const store::Rung& rung : ladder.rungs)
    if (rung.name == name && heads.contains(rung.branch)) return heads.at(rung.branch);
  return std::nullopt;
}

// False if it has both revisions, and so needs a comparison.
bool conclude_without_comparing(store::RungLook& look) {
  const store::Rung& rung = look.rung;
  if (!git::is_branch_name(rung.branch))
    conclude(look, RungDrift::Unknown, "BranchInvalid", in_quotes(rung.branch) + " cannot be the name of a branch.");
  else if (!look.revision)
    conclude(look, RungDrift::Unknown, "BranchMissing",
             std::format("The repository has no branch {}. Push it, or correct the rung.", in_quotes(rung.branch)));
  else if (!rung.source_rung)
    conclude(look, RungDrift::Source, "Source", "Promotion starts here.");
  else if (!look.source_revision)
    conclude(look, RungDrift::Unknown, "SourceUnknown",
             std::format("Its source, {}, has no revision.", *rung.source_rung));
  else
    return false;
  return true;
}

std::string describe(const store::Difference& difference, const std::string& source) {
  const std::string files =
      std::format("{} {} from {}", difference.count, difference.count == 1 ? "file differs" : "files differ", source);
  if (!difference.own_change) return "At least " + files + ", which is too much to compare in full.";
  if (!*difference.own_change) return files + ". It is only behind.";
  return std::format("{}. It holds a change that {} lacks.", files, source);
}

}  // namespace

LadderLook unread(const store::Ladder& ladder, const std::string& reason, const std::string& message) {
  LadderLook looks;
  for (const store::Rung& rung : ladder.rungs)
    conclude(looks.emplace_back(store::RungLook{.rung = rung}), RungDrift::Unknown, reason, message);
  return looks;
}

std::vector<LadderLook> ContentRepository::look(std::span<const store::Ladder> ladders, const git::Limits& limits) {
  try {
    return read_or_clone_again(ladders, limits);
  } catch (const std::runtime_error& failure) {
    std::vector<LadderLook> looks;
    for (const store::Ladder& ladder : ladders)
      looks.push_back(unread(ladder, "FetchFailed", std::string("The repository was not read: ") + failure.what()));
    return looks;
  }
}

std::vector<LadderLook> ContentRepository::read_or_clone_again(std::span<const store::Ladder> ladders,
                                                               const git::Limits& limits) {
  try {
    return read(ladders, limits);
  } catch (const git::Damage& damage) {
    if (std::exchange(replacement_unproven_, true)) throw;
    log::warning("a content clone is damaged; cloning it again", {{"error", damage.what()}});
  }
  clone_.reset();
  std::filesystem::remove_all(directory_);
  return read(ladders, limits);
}

std::vector<LadderLook> ContentRepository::read(std::span<const store::Ladder> ladders, const git::Limits& limits) {
  const git::Heads heads = fetch(ladders, limits);
  earlier_differences_ = std::exchange(differences_, {});
  std::vector<LadderLook> looks;
  for (const store::Ladder& ladder : ladders) {
    looks.emplace_back();
    for (const store::Rung& rung : ladder.rungs) {
      store::RungLook look{.rung = rung,
                           .revision = revision_of(ladder, rung.name, heads),
                           .source_revision = revision_of(ladder, rung.source_rung, heads)};
      if (!conclude_without_comparing(look)) compare(look, ladder.path, limits.stop);
      looks.back().push_back(std::move(look));
    }
  }
  replacement_unproven_ = false;
  return looks;
}

git::Heads ContentRepository::fetch(std::span<const store::Ladder> ladders, const git::Limits& limits) {
  std::set<std::string> branches;
  for (const store::Ladder& ladder : ladders)
    for (const store::Rung& rung : ladder.rungs)
      if (git::is_branch_name(rung.branch)) branches.insert(rung.branch);
  if (!clone_) clone_ = git::Repository::open_clone(directory_);
  clone_->upkeep();
  return git::fetch(*clone_, remote_, {branches.begin(), branches.end()}, limits);
}

void ContentRepository::compare(store::RungLook& look, const std::string& path, const std::stop_token& stop) {
  if (!clone_ || !look.revision || !look.source_revision || !look.rung.source_rung)
    throw std::logic_error("a comparison without two revisions");
  const git::Id& rung = *look.revision;
  const git::Id& source = *look.source_revision;
  const std::string& source_name = *look.rung.source_rung;
  const std::optional<git::Id> content = content_at(*clone_, rung, path);
  const bool same_content = content == content_at(*clone_, source, path);
  if (same_content && !content) {
    conclude(
        look, rung == source ? RungDrift::InSync : RungDrift::Drifted, "PathMissing",
        std::format("Neither it nor {} has the directory {}. Check repository.path.", source_name, in_quotes(path)));
  } else if (rung == source) {
    conclude(look, RungDrift::InSync, "SameCommit", std::format("It is at the same commit as {}.", source_name));
  } else if (same_content) {
    conclude(look, RungDrift::InSync, "SameContent", std::format("It has the same content as {}.", source_name));
  } else {
    const Differences::key_type key{rung, source, path};
    differences_.insert(earlier_differences_.extract(key));
    if (!differences_.contains(key)) differences_[key] = compare_content(*clone_, rung, source, path, stop);
    look.difference = differences_.at(key);
    conclude(look, RungDrift::Drifted, "ContentDiffers", describe(differences_.at(key), source_name));
  }
}

}  // namespace stackvend
