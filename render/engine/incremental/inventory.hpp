#pragma once

#include "render/engine/group/group_pass.hpp"
#include "render/engine/incremental/division.hpp"
#include "render/engine/incremental/listing.hpp"
#include "render/input/source/heavy_folders.hpp"

namespace stackvend {

// Follows the source and the ledgers from pass to pass.
class Inventory {
 public:
  struct News {
    std::vector<Item*> added;  // a changed item is removed and added
    std::vector<std::unique_ptr<Item>> removed;
    std::vector<Item*> reweighed;  // folders that gained or lost their share, without a change of their own
    Links units;                   // directories of manifests that have changed
    std::optional<Stop> stop;      // after which the inventory must not be used again
  };

  News update(const PassInput& input);
  // For any thread, as long as no two have the same item.
  GroupInput load(const std::vector<Item*>& items, const PassInput& input, const Turns& turns,
                  const PolicyNames& names) const;
  const StackCounts& stacks() const { return stacks_; }

 private:
  using Items = std::map<std::string, std::unique_ptr<Item>>;  // by path

  static void replace(Items& items, const std::string& path, std::optional<Item> item, News& news);
  void update_source(const Tree& source, News& news);
  void update_ledger(const std::string& shard, const Tree* tree, News& news);
  void update_shares(const PassInput& input, News& news);
  void update_divisions(const PassInput& input, News& news);
  std::shared_ptr<ParsedFiles> parsed_in(const std::string& folder) const;

  struct Shard {
    NestedListing listing;
    Items records;
  };

  std::string source_id_;
  DirectoryListing enabled_;
  Items folders_;
  std::vector<HeavyFolder> heavy_;
  std::map<std::string, Division> divisions_;  // by path
  std::map<std::string, Diagnostic> misplaced_;
  Diagnostics root_errors_;
  std::map<std::string, Shard> shards_;  // ours has no name
  NestedListing units_;
  StackCounts stacks_;
};

}  // namespace stackvend
