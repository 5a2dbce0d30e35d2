#pragma once

#include "render/engine/group/links.hpp"

namespace stackvend {

struct Group;

// A folder of the source, a document of a divided folder, or a record of a ledger. A fleet's worth of these stays in
// memory, so they are parsed anew when needed.
struct Item {
  enum class Type { Root, Folder, Document, Record };  // the root stands for the errors of enabled/ itself

  Type type = Type::Root;
  std::string shard;  // the branch of another's record
  std::string path;   // for a document, its folder's
  Entry entry;
  std::vector<std::pair<std::string, std::string>> outside;  // as in Folder
  Links links;
  std::shared_ptr<const Folder> folder;  // these two only until it is next decided
  std::shared_ptr<const Record> record;
  std::shared_ptr<const Folder> heavy;  // takes the place of `folder`, and stays, as it is slow to read
  bool needs_share = false;
  std::size_t place = 0;      // of a document, among its folder's
  std::string source_folder;  // of a record
  std::string counts_in;      // the namespace whose stacks it is one of
  Group* group = nullptr;
};

}  // namespace stackvend
