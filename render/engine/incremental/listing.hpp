#pragma once

#include <functional>
#include <map>

#include "render/base/tree.hpp"

namespace stackvend {

// A directory as last seen, to tell which of its entries have changed.
class DirectoryListing {
 public:
  // The entry is null for one that has gone.
  using Visitor = std::function<void(const std::string& name, const Entry* now)>;

  // Anything but a directory counts as an empty one.
  void update(const Tree* tree, const Entry* directory, const Visitor& visit);

 private:
  std::string id_;
  std::vector<Entry> entries_;
};

// The same for the directories in a directory. Names are "outer/inner", or "outer" for what is no directory.
class NestedListing {
 public:
  void update(const Tree* tree, std::string_view path, const DirectoryListing::Visitor& visit);

 private:
  DirectoryListing outer_;
  std::map<std::string, DirectoryListing> inner_;
};

}  // namespace stackvend
