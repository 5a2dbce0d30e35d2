#include "render/engine/incremental/division.hpp"

#include <algorithm>
#include <unordered_map>

namespace stackvend {
namespace {

using Places = std::unordered_multimap<std::size_t, std::size_t>;

std::size_t hash_of_position(const Document& document) {
  const Position& where = document.root.position;
  return std::hash<std::string>{}(*where.file) + static_cast<std::size_t>(where.line);
}

Places places_in(const Folder& folder) {
  Places places;
  for (std::size_t place = 0; place < folder.documents.size(); ++place)
    places.emplace(hash_of_position(folder.documents[place]), place);
  return places;
}

}  // namespace

void Division::update(std::shared_ptr<const Folder> folder, const RenderSettings& settings, std::vector<Item*>& added,
                      std::vector<std::unique_ptr<Item>>& removed) {
  const std::shared_ptr<const Folder> before = std::exchange(folder_, std::move(folder));
  std::vector<std::unique_ptr<Item>> earlier = std::exchange(documents_, {});
  const Places places =
      before && folder_ && before->kustomization == folder_->kustomization ? places_in(*before) : Places();
  // Those that are kept stay in their order, which decides between duplicates.
  std::size_t next = 0;
  for (std::size_t place = 0; folder_ && place < folder_->documents.size(); ++place) {
    const Document& document = folder_->documents[place];
    const auto [first, last] = places.equal_range(hash_of_position(document));
    const auto same = std::find_if(first, last, [&](const auto& each) {
      return each.second >= next && before->documents[each.second] == document;
    });
    if (same != last) {
      documents_.push_back(std::move(earlier[same->second]));
      next = same->second + 1;
    } else {
      Item item{.type = Item::Type::Document, .path = folder_->path, .links = links_of(document, *folder_, settings)};
      added.push_back(documents_.emplace_back(std::make_unique<Item>(std::move(item))).get());
    }
    documents_.back()->place = place;
  }
  for (std::unique_ptr<Item>& item : earlier)
    if (item) removed.push_back(std::move(item));
}

std::shared_ptr<const Folder> Division::share_of(std::vector<const Item*> items) const {
  Folder share{.path = folder_->path, .kustomization = folder_->kustomization};
  std::ranges::sort(items, {}, &Item::place);
  for (const Item* item : items) {
    if (item->type == Item::Type::Document) {
      share.documents.push_back(folder_->documents[item->place]);
    } else {
      share.errors = folder_->errors;
      share.empty_files = folder_->empty_files;
      share.unread = folder_->unread;
    }
  }
  return std::make_shared<const Folder>(std::move(share));
}

}  // namespace stackvend
