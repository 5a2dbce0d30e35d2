#include "render/base/tree.hpp"

namespace stackvend {

std::optional<Entry> Tree::find(std::string_view path) const {
  std::optional<Entry> entry = root();
  while (entry && !path.empty()) {
    if (entry->type != EntryType::Directory) return std::nullopt;
    const std::size_t slash = path.find('/');
    entry = child(*entry, path.substr(0, slash));
    path.remove_prefix(slash == std::string_view::npos ? path.size() : slash + 1);
  }
  return entry;
}

}  // namespace stackvend
