#include "render/input/source/heavy_folders.hpp"

#include <bit>
#include <format>

#include "render/base/jobs.hpp"
#include "render/input/source/source.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kSharedWeight = 2 * kHeaviestFolder;

void read_within(const Tree& tree, HeavyFolder& heavy, std::size_t share) {
  if (heavy.admitted || share <= heavy.too_small) return;
  std::shared_ptr<const Folder> read = read_folder(tree, heavy.path, heavy.entry, share, heavy.parsed.get());
  heavy.outside = read->outside;
  heavy.admitted = !read->over_allowance;
  if (heavy.admitted)
    heavy.folder = std::move(read);
  else
    heavy.too_small = share;
}

void refuse_share(HeavyFolder& heavy) {
  if (heavy.folder && !heavy.admitted) return;
  heavy.admitted = false;
  const Diagnostic error{
      .where = {heavy.path},
      .code = "RepositoryTooLarge",
      .message = std::format("the large directories under enabled/ share {} MiB of values and text, and this one "
                             "needs more than its part",
                             kSharedWeight >> 20U),
      .remedy = "Split it into smaller directories, take out what is no request, or use fewer aliases."};
  heavy.folder = std::make_shared<const Folder>(Folder{.path = heavy.path, .errors = {error}, .id = heavy.entry.id});
}

// Equal shares, and then again for the rest with what the lighter ones did not need. Returns what is left.
std::size_t share_among(const Tree& tree, std::vector<HeavyFolder*> waiting, std::size_t left,
                        const std::stop_token& stop) {
  for (std::size_t served = 1; served > 0 && !waiting.empty();) {
    // A power of two, so that a directory is read only a few times, however many rounds there are.
    const std::size_t share = std::bit_floor(left / waiting.size());
    in_parallel(waiting.size(), [&](std::size_t index) {
      leave_if_stopped(stop);
      read_within(tree, *waiting[index], share);
    });
    served = std::erase_if(waiting, [&](const HeavyFolder* heavy) {
      const bool fits = heavy->admitted && heavy->folder->weight <= share;
      if (fits) left -= heavy->folder->weight;
      return fits;
    });
  }
  for (HeavyFolder* heavy : waiting) refuse_share(*heavy);
  return left;
}

}  // namespace

void share_allowance(const Tree& tree, std::vector<HeavyFolder>& folders, const std::stop_token& stop) {
  std::size_t left = kSharedWeight;
  for (const bool established : {true, false}) {
    std::vector<HeavyFolder*> waiting;
    for (HeavyFolder& heavy : folders)
      if (heavy.established == established) waiting.push_back(&heavy);
    left = share_among(tree, std::move(waiting), left, stop);
  }
}

}  // namespace stackvend
