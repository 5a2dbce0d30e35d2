#include "render/input/source/files.hpp"

#include <algorithm>
#include <format>
#include <iterator>

#include "render/base/text.hpp"
#include "render/input/yaml/reader.hpp"

namespace stackvend {
namespace {

// What a directory may weigh without a share of the repository's allowance. It grows with the bytes that were read,
// so that many tiny files of aliases do not add up.
constexpr std::size_t kLeastFreeWeight = 16U << 10U;
constexpr std::size_t kMostFreeWeight = 256U << 10U;
constexpr std::size_t kFreeWeightPerByte = 16;

// Also what was meant as a List: under platform/ it would be ignored, and the policy in it with it.
bool resembles_list(const Node& root) {
  const std::string kind = root.text_at("kind");
  if (lower_case(kind) == "list") return true;
  const bool has_items = std::ranges::any_of(
      root.members, [](const Member& member) { return member.value.is_list() && nearest(member.key, {"items"}); });
  if (kind.ends_with("List")) return has_items;
  const Node* items = root.find("items");
  return items && !items->items.empty() && items->items.front().find("kind") != nullptr;
}

std::optional<Diagnostic> list_error(const Node& list) {
  const auto error = [&](const Position& where, std::string field, std::string message, std::string remedy) {
    return Diagnostic{.where = where.location(),
                      .code = "InvalidList",
                      .field = std::move(field),
                      .message = std::move(message),
                      .remedy = std::move(remedy)};
  };
  const std::vector<std::string> fields = {"apiVersion", "kind", "metadata", "items"};
  for (const Member& member : list.members) {
    if (std::ranges::find(fields, member.key) != fields.end()) continue;
    const std::optional<std::string> meant = nearest(member.key, fields);
    return error(member.position, field_in("", member.key), "a List has no such field",
                 meant ? "Did you mean " + *meant + "?" : "Put its documents under items, and check the indentation.");
  }
  if (!list.text_at("kind").ends_with("List"))
    return error(list.position, "kind", "this document has items but is not a List", "Write kind: List.");
  if (const Node* items = list.find("items"); !items || !items->is_list())
    return error(list.position, "items", "a List needs a list of items",
                 "Put its documents under items, each after a dash; or write items: [].");
  return std::nullopt;
}

// Moves out the errors that lie in one item of a List, with their fields as seen from that item.
Diagnostics take_errors_of_item(Diagnostics& errors, std::size_t index) {
  const std::string prefix = std::format("items[{}].", index);
  const auto inside = [&](const Diagnostic& error) { return error.field.starts_with(prefix); };
  Diagnostics taken;
  std::ranges::copy_if(errors, std::back_inserter(taken), inside);
  std::erase_if(errors, inside);
  for (Diagnostic& error : taken) error.field.erase(0, prefix.size());
  return taken;
}

Diagnostic folder_too_large(const std::string& folder, const std::string& path) {
  const ReadLimits limits;
  return {.where = {path},
          .code = "DirectoryTooLarge",
          .message = std::format("with this file, {} holds more than {} values or {} MiB of text", in_quotes(folder),
                                 limits.nodes, limits.text_bytes >> 20U),
          .remedy = "Split the directory, or use fewer aliases."};
}

}  // namespace

bool Folder::complete() const {
  return errors.empty() && std::ranges::all_of(documents, [](const Document& d) { return d.errors.empty(); });
}

std::optional<Entry> Files::find(const std::string& path) {
  if (path == folder_.path) return directory_;
  if (path.starts_with(folder_.path + "/")) {
    std::optional<Entry> entry = directory_;
    for (const std::string& name : split(std::string_view(path).substr(folder_.path.size() + 1), '/'))
      entry = entry && entry->type == EntryType::Directory ? tree_.child(*entry, name) : std::nullopt;
    return entry;
  }
  std::optional<Entry> entry = tree_.find(path);
  folder_.outside.emplace_back(path, entry ? entry->id : "");
  return entry;
}

bool Files::over_limits() const {
  return nodes_ > ReadLimits().nodes || std::max(text_bytes_, file_bytes_) > ReadLimits().text_bytes;
}

std::size_t Files::allowance() const {
  if (share_ >= kHeaviestFolder) return std::numeric_limits<std::size_t>::max();
  return share_.value_or(std::min(kMostFreeWeight, kLeastFreeWeight + kFreeWeightPerByte * file_bytes_));
}

void Files::weigh(std::size_t weight) {
  folder_.weight = std::max(folder_.weight, std::min(weight, kHeaviestFolder));
  if (weight > allowance()) folder_.over_allowance = true;
}

void Files::add_unwrapped(std::vector<Document>& documents, Node root, Diagnostics errors) {
  if (!resembles_list(root)) {
    documents.push_back({std::move(root), std::move(errors)});
    return;
  }
  if (std::optional<Diagnostic> error = list_error(root)) return report(std::move(*error));
  std::vector<Node>& items = root.find("items")->items;
  for (std::size_t i = 0; i < items.size(); ++i)
    add_unwrapped(documents, std::move(items[i]), errors.empty() ? Diagnostics() : take_errors_of_item(errors, i));
  for (Diagnostic& error : errors) report(std::move(error));
}

const ParsedFile* Files::already_parsed(const std::string& path, const Entry& file) const {
  if (!parsed_) return nullptr;
  const auto known = parsed_->find(path);
  return known != parsed_->end() && known->second.id == file.id ? &known->second : nullptr;
}

void Files::forget_unread() {
  if (parsed_ && parsed_->size() > read_.size())
    std::erase_if(*parsed_, [&](const auto& file) { return !read_.contains(file.first); });
}

std::vector<Document> Files::documents(const std::string& path, const Entry& file) {
  if (over_limits() || over_allowance()) return {};
  read_.insert(path);
  const ParsedFile* known = already_parsed(path, file);
  const std::size_t size = known ? known->size : tree_.size(file);
  if (size > ReadLimits().file_bytes) {
    report(file_too_large(path));
    return {};
  }
  weigh(file_bytes_ += size);
  if (over_allowance()) return {};
  const bool fits = known && weight_of(known->yaml.nodes, known->yaml.text_bytes) <= allowance();
  YamlFile parsed = fits ? known->yaml : read_yaml(tree_.read(file), path, {.weight = allowance()});
  if (parsed_ && !known && parsed.errors.empty()) (*parsed_)[path] = {file.id, size, parsed};
  weigh(weight_of(nodes_ += parsed.nodes, text_bytes_ += parsed.text_bytes));
  if (over_limits() && parsed.errors.empty()) parsed.errors = {folder_too_large(folder_.path, path)};
  for (const Diagnostic& error : parsed.errors) report(error);
  if (!parsed.errors.empty()) return {};
  std::vector<Document> found;
  for (YamlDocument& document : parsed.documents)
    add_unwrapped(found, std::move(document.root), std::move(document.errors));
  if (found.empty()) folder_.empty_files.push_back(path);
  return found;
}

void Files::note_unread(const std::string& path, const Entry& directory) {
  for (const Entry& entry : tree_.list(directory)) {
    const std::string inner = path + "/" + entry.name;
    if (entry.type == EntryType::Directory) note_unread(inner, entry);
    if (entry.type != EntryType::File || read_.contains(inner)) continue;
    const std::size_t size = tree_.size(entry);
    if (unread_bytes_ + size > kMostFreeWeight) continue;
    unread_bytes_ += size;
    const std::string text = tree_.read(entry);
    if (!matches(text, R"(kind\W+Grafana)")) continue;
    for (const YamlDocument& found : read_yaml(text, inner, {.weight = kFreeWeightPerByte * size}).documents)
      folder_.unread.push_back(
          {found.root.text_at("kind"), found.root.text_at("metadata.name"), found.root.position.location()});
  }
}

std::vector<Document> Files::documents_under(const std::string& path, const Entry& directory) {
  std::vector<Document> found;
  for (const Entry& entry : tree_.list(directory)) {
    const std::string inner = path + "/" + entry.name;
    if (entry.type == EntryType::Directory)
      std::ranges::move(documents_under(inner, entry), std::back_inserter(found));
    else if (entry.type != EntryType::File)
      report(not_followed(inner, entry.type, {inner}));
    else if (is_yaml_or_json(entry.name))
      std::ranges::move(documents(inner, entry), std::back_inserter(found));
  }
  return found;
}

const std::string& path_of(const Folder& folder, const Document& document) {
  const std::string& file = *document.root.position.file;
  return file.starts_with(folder.path + "/") ? file : folder.kustomization;
}

bool is_yaml_or_json(std::string_view file_name) {
  const std::string name = lower_case(file_name);
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

Diagnostic not_followed(const std::string& path, EntryType type, Location where) {
  const bool link = type == EntryType::Symlink;
  return {.where = std::move(where),
          .code = link ? "Symlink" : "Submodule",
          .message = in_quotes(path) + (link ? " is a symlink" : " is a submodule") + ", which is not followed",
          .remedy = "Commit the files themselves, or name their directory under resources in a kustomization.yaml."};
}

}  // namespace stackvend
