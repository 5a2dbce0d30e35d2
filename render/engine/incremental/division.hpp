#pragma once

#include "render/engine/incremental/item.hpp"
#include "render/model/settings.hpp"

namespace stackvend {

// A folder with so many documents that each is an item of its own. The folder's item then stands for the rest of it.
class Division {
 public:
  // A document that is as it was keeps its item. With a null folder, all are removed.
  void update(std::shared_ptr<const Folder> folder, const RenderSettings& settings, std::vector<Item*>& added,
              std::vector<std::unique_ptr<Item>>& removed);
  // The folder as far as these of its items stand for it.
  std::shared_ptr<const Folder> share_of(std::vector<const Item*> items) const;
  // For the next reading of the folder.
  const std::shared_ptr<ParsedFiles>& parsed() const { return parsed_; }

 private:
  std::shared_ptr<const Folder> folder_;
  std::vector<std::unique_ptr<Item>> documents_;  // by place
  std::shared_ptr<ParsedFiles> parsed_ = std::make_shared<ParsedFiles>();
};

}  // namespace stackvend
