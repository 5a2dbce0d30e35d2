#include "render/input/kustomize/kustomize.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <memory>
#include <utility>

#include "render/base/text.hpp"
#include "render/input/kustomize/kustomization.hpp"

namespace stackvend {
namespace kustomize {
namespace {

constexpr std::size_t kMostDepth = 16;
constexpr std::size_t kStepsPerPath = 256;
constexpr std::array kFileNames = {"kustomization.yaml", "kustomization.yml", "Kustomization"};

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

bool is_remote(const std::string& path) {
  return matches(path, R"(^(?i:[a-z][a-z0-9+]*://|git::|[\w-]+@[\w.-]+[:/]|github\.com[:/]))");
}

bool is_within(const std::string& path, const std::string& directory) {
  return directory.empty() || path == directory || path.starts_with(directory + "/");
}

struct Found {
  std::string path;
  Entry entry;
};

class Build {
 public:
  explicit Build(Files& files) : files_(&files), work_(files) {}

  std::vector<Document> run(const Found& directory) {
    Resources resources = build(directory, {std::make_shared<const std::string>(directory.path)});
    drop_local_config(resources, work_);
    std::vector<Document> documents;
    for (Resource& resource : resources) documents.push_back(std::move(resource.document));
    return documents;
  }

 private:
  // A component goes on from the resources that its parent has so far.
  Resources build(const Found& directory, const Position& named_at, Role role = Role::Base, Resources resources = {}) {
    if (open_.size() >= kMostDepth) {
      work_.refuse(named_at, "KustomizeTooDeep", "kustomizations are nested more than 16 deep", "Flatten them.");
      return resources;
    }
    const Kustomization kustomization = read_kustomization(directory, named_at, role);
    open_.push_back(directory.path);
    for (const Text& path : kustomization.resources) std::ranges::move(load(path), std::back_inserter(resources));
    refuse_duplicates(resources, work_);
    for (const Text& path : kustomization.components)
      if (const std::optional<Found> found = find(path); found && is_component_directory(*found, path.position))
        resources = build(*found, path.position, Role::Component, std::move(resources));
    for (const PatchEntry& entry : kustomization.patches)
      if (!work_.exhausted()) apply_patch(resources, entry, read_patch(entry), work_);
    set_metadata(resources, kustomization, work_);
    for (const Replacement& entry : kustomization.replacements)
      for (const Replacement& each : entry.file.value.empty() ? std::vector{entry} : read_replacements(entry.file))
        if (!work_.failed()) apply_replacement(resources, each, work_);
    refuse_duplicates(resources, work_);
    open_.pop_back();
    return resources;
  }

  bool is_component_directory(const Found& found, const Position& named_at) {
    if (found.entry.type != EntryType::Directory)
      work_.refuse(named_at, "InvalidKustomization", in_quotes(found.path) + " is a file, not a component",
                   "Name a directory whose kustomization.yaml has kind: Component.");
    return found.entry.type == EntryType::Directory;
  }

  std::vector<Replacement> read_replacements(const Text& path) {
    const std::optional<Found> found = find(path);
    if (!found) return {};
    const std::vector<Document> documents =
        found->entry.type == EntryType::File ? read(*found, path.position) : std::vector<Document>();
    if (documents.size() != 1) {
      work_.refuse(path.position, "InvalidReplacement", in_quotes(found->path) + " is no file with one document",
                   "Put one replacement in it, or a list of them.");
      return {};
    }
    for (const Diagnostic& error : documents[0].errors) work_.report(error);
    return decode_replacements(documents[0].root, work_);
  }

  std::optional<Found> kustomization_file(const Found& directory, const Position& named_at) {
    std::vector<Entry> files;
    for (const char* name : kFileNames)
      if (auto entry = files_->child(directory.entry, name)) files.push_back(*entry);
    const std::string name = in_quotes(directory.path);
    if (files.size() > 1) {
      work_.refuse(named_at, "InvalidKustomization", name + " has several kustomization files", "Keep one.");
    } else if (files.empty() || files[0].type == EntryType::Directory) {
      work_.refuse(named_at, "BaseNotFound", name + " has no kustomization.yaml", "Add one that lists its files.");
    } else if (Found file{directory.path + "/" + files[0].name, files[0]}; is_followed(file, named_at)) {
      return file;
    }
    return std::nullopt;
  }

  Kustomization read_kustomization(const Found& directory, const Position& named_at, Role role) {
    const std::optional<Found> file = kustomization_file(directory, named_at);
    if (!file) return {};
    const std::vector<Document> documents = read(*file, named_at);
    if (documents.empty()) {
      if (!work_.exhausted())
        work_.refuse({std::make_shared<const std::string>(file->path)}, "EmptyKustomization",
                     "nothing could be read from the kustomization",
                     "List the requests under resources. To have none, write `resources: []`.");
      return {};
    }
    if (documents.size() > 1)
      work_.refuse(documents[1].root.position, "InvalidKustomization",
                   "Kustomize would ignore this second document of the kustomization", "Remove the --- above it.");
    for (const Diagnostic& error : documents[0].errors) work_.report(error);
    return decode_kustomization(documents[0].root, role, work_);
  }

  // Each file is parsed once, however often it is named.
  std::vector<Document> read(const Found& file, const Position& named_at) {
    const auto [parsed, is_new] = parsed_.try_emplace(file.path);
    if (is_new) parsed->second = files_->documents(file.path, file.entry);
    for (const Document& document : parsed->second)
      if (!work_.spend_on_copy(document.root, named_at)) return {};
    return parsed->second;
  }

  bool is_followed(const Found& found, const Position& named_at) {
    if (found.entry.type == EntryType::File || found.entry.type == EntryType::Directory) return true;
    work_.report(not_followed(found.path, found.entry.type, named_at.location()));
    return false;
  }

  void explain_missing(const std::string& path, const Position& named_at) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      const std::string parent = path.substr(0, slash);
      const std::optional<Entry> entry = files_->find(parent);
      if (!entry) break;
      if (!is_followed({parent, *entry}, named_at)) return;
    }
    work_.refuse(named_at, "BaseNotFound", in_quotes(path) + " is no file or directory of the repository",
                 "Correct the path, which starts at the kustomization's directory, or commit the file.");
  }

  std::optional<Found> find(const Text& given) {
    const Position& where = given.position;
    if (!work_.spend(kStepsPerPath, where)) return std::nullopt;
    const std::optional<std::string> path = resolve(open_.back(), given.value);
    // A URL may hold a credential, so it is not quoted.
    if (is_remote(given.value)) {
      work_.refuse(where, "RemoteBase", "a remote base or file is not fetched",
                   "Copy it into this repository, such as under catalog/, and give its relative path.");
    } else if (!path) {
      work_.refuse(where, "OutsideRepository", in_quotes(given.value) + " leaves the repository",
                   "Copy it into this repository, and give its relative path.");
    } else if (std::ranges::any_of(open_, [&](const std::string& open) { return is_within(open, *path); })) {
      work_.refuse(where, "KustomizeCycle", in_quotes(given.value) + " is or contains a directory that is being built",
                   "Move what they share into a directory beside them, and name that.");
    } else if (const std::optional<Entry> entry = files_->find(*path); !entry) {
      explain_missing(*path, where);
    } else if (entry->type == EntryType::File && !is_within(*path, open_.back())) {
      work_.refuse(where, "FileOutsideKustomization", in_quotes(*path) + " is outside the kustomization's directory",
                   "Move the file here, or name a directory that has a kustomization.yaml.");
    } else if (Found found{*path, *entry}; is_followed(found, where)) {
      return found;
    }
    return std::nullopt;
  }

  Resources load(const Text& given) {
    const std::optional<Found> found = find(given);
    if (!found) return {};
    if (found->entry.type == EntryType::Directory) return load_base(*found, given.position);
    Resources resources;
    for (Document& document : read(*found, given.position)) {
      if (document.root.is_map() && document.root.members.empty()) continue;
      if (!check_identified(document.root, document.root.position, work_)) continue;
      ResourceId id = id_of(document.root);
      resources.push_back({.document = std::move(document), .id = std::move(id)});
    }
    return resources;
  }

  Resources load_base(const Found& directory, const Position& named_at) {
    Resources resources = build(directory, named_at);
    for (Resource& resource : resources)
      resource.document.reached.push_back({named_at.location(), "used as a base here"});
    return resources;
  }

  std::vector<Document> read_patch(const PatchEntry& entry) {
    if (entry.path.value.empty()) return read_inline_patch(entry, work_);
    const std::optional<Found> found = find(entry.path);
    if (!found) return {};
    if (found->entry.type == EntryType::File) return read(*found, entry.path.position);
    work_.refuse(entry.path.position, "InvalidPatch", in_quotes(found->path) + " is a directory", "Name a file.");
    return {};
  }

  Files* files_;
  Work work_;
  std::vector<std::string> open_;  // the directories being built, outermost first
  std::map<std::string, std::vector<Document>> parsed_;
};

}  // namespace
}  // namespace kustomize

std::optional<Entry> find_kustomization(const Files& files, const Entry& directory) {
  for (const char* name : kustomize::kFileNames)
    if (auto entry = files.child(directory, name)) return entry;
  return std::nullopt;
}

std::vector<Document> build_kustomization(Files& files, const std::string& path, const Entry& directory) {
  return kustomize::Build(files).run({path, directory});
}

}  // namespace stackvend
