#pragma once

#include <map>
#include <set>
#include <string>

#include "render/base/tree.hpp"

namespace stackvend {

// A tree in which the directory `top` lists only what leads to some paths. All else can still be found by name. Its IDs
// no longer stand for content, so it must not be used with a Cache.
class NarrowedTree : public Tree {
 public:
  // The tree must outlive it. Paths outside `top`, or that the tree lacks, do not count.
  NarrowedTree(const Tree& tree, const std::string& top, const std::set<std::string>& paths);

  Entry root() const override { return tree_.root(); }
  std::vector<Entry> list(const Entry& directory) const override;
  std::optional<Entry> child(const Entry& directory, std::string_view name) const override {
    return tree_.child(directory, name);
  }
  std::size_t size(const Entry& file) const override { return tree_.size(file); }
  std::string read(const Entry& file) const override { return tree_.read(file); }
  bool has_content(const Entry& file, std::string_view content) const override {
    return tree_.has_content(file, content);
  }

 private:
  const Tree& tree_;
  std::map<std::string, std::map<std::string, Entry>> listed_;  // by the directory's ID, and by name
};

}  // namespace stackvend
