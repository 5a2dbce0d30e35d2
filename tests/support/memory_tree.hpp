#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "render/base/tree.hpp"

namespace stackvend::test {

using FileMap = std::map<std::string, std::string>;

// A content-addressed tree, as Git's are. Copies and changed versions share what is equal.
class MemoryTree : public Tree {
 public:
  explicit MemoryTree(const FileMap& files = {});

  MemoryTree with(const Changes& changes) const;
  FileMap files() const;
  // Every file's path and ID.
  FileMap ids() const;

  Entry root() const override { return {"", EntryType::Directory, root_}; }
  std::vector<Entry> list(const Entry& directory) const override { return objects_->directories.at(directory.id); }
  std::optional<Entry> child(const Entry& directory, std::string_view name) const override;
  std::size_t size(const Entry& file) const override { return objects_->files.at(file.id).size(); }
  std::string read(const Entry& file) const override { return objects_->files.at(file.id); }
  bool has_content(const Entry& file, std::string_view content) const override {
    return objects_->files.at(file.id) == content;
  }

 private:
  struct Objects {
    std::unordered_map<std::string, std::string> files;
    std::unordered_map<std::string, std::vector<Entry>> directories;
  };

  std::string rewrite(const std::string& directory, const Changes& changes) const;
  void collect(const std::string& directory, const std::string& prefix, FileMap& ids) const;

  std::shared_ptr<Objects> objects_ = std::make_shared<Objects>();
  std::string root_;
};

}  // namespace stackvend::test
