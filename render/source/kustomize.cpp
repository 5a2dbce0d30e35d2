#include "render/source/kustomize.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kMostDepth = 16;

// Empty if the path leaves the repository.
std::optional<std::string> resolve(const std::string& directory, const std::string& relative) {
  if (relative.starts_with('/')) return std::nullopt;
  std::vector<std::string> parts;
  for (const std::string& part : split(directory + "/" + relative, '/')) {
    if (part == "..") {
      if (parts.empty()) return std::nullopt;
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  return join(parts, "/");
}

class Build {
 public:
  explicit Build(Files& files) : files_(files) {}

  std::vector<Document> directory(const std::string& path, const Entry& entry, const Location& named_at) {
    const std::optional<Entry> file = find_kustomization(files_, entry);
    if (!file || file->type != EntryType::File)
      return refuse(named_at, "BaseNotFound", in_quotes(path) + " has no kustomization.yaml", "Add one.");
    if (++depth_ > kMostDepth)
      return refuse(named_at, "KustomizeTooDeep", "bases are nested more than 16 deep", "Flatten them.");
    std::vector<Document> built;
    for (const Document& kustomization : files_.documents(path + "/" + file->name, *file)) {
      for (const Diagnostic& error : kustomization.errors) files_.report(error);
      for (const Member& field : kustomization.root.members) {
        if (field.key == "resources") {
          for (const Node& item : field.value.items) std::ranges::move(resource(path, item), std::back_inserter(built));
        } else if (field.key != "apiVersion" && field.key != "kind") {
          refuse(field.position.location(), "UnsupportedKustomize", in_quotes(field.key) + " is not supported",
                 "Remove it.");
        }
      }
    }
    --depth_;
    return built;
  }

 private:
  std::vector<Document> resource(const std::string& from, const Node& item) {
    const Location where = item.position.location();
    const auto path = item.scalar.is_string() ? resolve(from, item.scalar.get<std::string>()) : std::nullopt;
    const auto entry = path ? files_.find(*path) : std::nullopt;
    if (!entry)
      return refuse(where, "BaseNotFound", "this is no file or directory of the repository", "Correct the path.");
    if (entry->type == EntryType::File) return files_.documents(*path, *entry);
    if (entry->type != EntryType::Directory) {
      files_.report(not_followed(*path, entry->type, where));
      return {};
    }
    std::vector<Document> built = directory(*path, *entry, where);
    for (Document& document : built) document.reached.push_back({where, "used as a base here"});
    return built;
  }

  std::vector<Document> refuse(const Location& where, const char* code, std::string message, std::string remedy) {
    files_.report({.where = where, .code = code, .message = std::move(message), .remedy = std::move(remedy)});
    return {};
  }

  Files& files_;
  std::size_t depth_ = 0;
};

}  // namespace

std::optional<Entry> find_kustomization(const Files& files, const Entry& directory) {
  for (const char* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"})
    if (auto entry = files.child(directory, name)) return entry;
  return std::nullopt;
}

std::vector<Document> build_kustomization(Files& files, const std::string& path, const Entry& directory) {
  return Build(files).directory(path, directory, {path});
}

}  // namespace stackvend
