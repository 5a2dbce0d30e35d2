#include "render/engine/decide/output.hpp"

#include <stdexcept>

#include "render/input/yaml/text_forms.hpp"

namespace stackvend {

std::optional<Entry> Output::find(const std::string& path) const {
  if (!previous_) return std::nullopt;
  const std::size_t slash = path.rfind('/');
  if (const std::string_view directory(path.data(), slash); directory != directory_path_) {
    directory_ = previous_->find(directory);
    directory_path_ = directory;
  }
  if (!directory_ || directory_->type != EntryType::Directory) return std::nullopt;
  return previous_->child(*directory_, std::string_view(path).substr(slash + 1));
}

bool Output::write(const std::string& path, std::string content) {
  if (!previous_) return true;
  const std::optional<Entry> file = find(path);
  if (file && file->type == EntryType::File && previous_->has_content(*file, content)) {
    changes_.erase(path);
    return false;
  }
  content.shrink_to_fit();
  changes_[path] = std::move(content);
  return true;
}

bool Output::erase(const std::string& path) { return find(path) && changes_.try_emplace(path).second; }

std::optional<Json> Output::find_manifest(const std::string& path) const {
  const std::optional<Entry> file = find(path);
  PlainDocuments parsed = file ? parse_yaml(previous_->read(*file), path) : PlainDocuments();
  if (parsed.documents.size() != 1 || !parsed.documents.front().contains("spec")) return std::nullopt;
  return std::move(parsed.documents.front());
}

Json Output::manifest(const std::string& path) const {
  std::optional<Json> found = find_manifest(path);
  if (!found)
    throw std::logic_error("the ledger names " + path + ", which the output branch lacks or which cannot be read");
  return std::move(*found);
}

Changes Output::take() { return std::move(changes_); }

}  // namespace stackvend
