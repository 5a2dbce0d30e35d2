#include <catch2/catch_test_macros.hpp>
#include <string>
#include <utility>
#include <vector>

#include "render/input/source/source.hpp"
#include "tests/support/memory_tree.hpp"

namespace stackvend::test {
namespace {

using Codes = std::vector<std::string>;

constexpr const char* kResource = "apiVersion: g/v1\nkind: A\nmetadata: {name: a}\nspec: {list: [1], text: '7'}\n";

// A file named "link" stands for a symlink.
class TreeWithLinks : public MemoryTree {
 public:
  using MemoryTree::MemoryTree;
  std::optional<Entry> child(const Entry& directory, std::string_view name) const override {
    auto entry = MemoryTree::child(directory, name);
    if (entry && name == "link") entry->type = EntryType::Symlink;
    return entry;
  }
};

Folder build(const std::string& kustomization, FileMap files = {}) {
  files.insert({{"enabled/a/kustomization.yaml", kustomization},
                {"enabled/a/r.yaml", kResource},
                {"base/kustomization.yaml", "resources: [r.yaml]"},
                {"base/r.yaml", kResource},
                {"link", "base"}});
  FolderCache cache;
  return *read_source(TreeWithLinks(files), cache).folders.at(0);
}

Codes codes(const Folder& folder) {
  Codes found;
  for (const Diagnostic& error : folder.errors) found.push_back(error.code);
  return found;
}

std::string patched(const std::string& patch) {
  return "resources: [../../base]\npatches:\n  - target: {kind: A}\n    patch: |\n      " + patch + "\n";
}

FileMap chain(int length, int width) {
  FileMap files{{"b" + std::to_string(length) + "/kustomization.yaml", "resources: []"}};
  for (int level = 1; level < length; ++level) {
    std::string& text = files["b" + std::to_string(level) + "/kustomization.yaml"] = "resources:\n";
    for (int i = 0; i < width; ++i) text += "- ../b" + std::to_string(level + 1) + "\n";
  }
  return files;
}

TEST_CASE("What a kustomization cannot do is refused by name", "[kustomize]") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "EmptyKustomization"},
      {"kind: Kustomization\nresources:", "EmptyKustomization"},
      {"bases: []", "EmptyKustomization"},
      {"resource: [r.yaml]", "UnsupportedKustomize"},
      {"kind: Component\nresources: []", "UnsupportedKustomize"},
      {"namespace: x\n---\nresources: [r.yaml]", "InvalidKustomization"},
      {"resources: r.yaml", "WrongType"},
      {"- r.yaml", "WrongType"},
      {"commonLabels: {a: 1}", "WrongType"},
      {"resources: ['https://example.org/base']", "RemoteBase"},
      {"resources: [../../../base]", "OutsideRepository"},
      {"resources: [/base]", "OutsideRepository"},
      {"resources: [../../base/r.yaml]", "FileOutsideKustomization"},
      {"resources: [../../link]", "Symlink"},
      {"resources: [../../link/inner]", "Symlink"},
      {"resources: [gone.yaml]", "BaseNotFound"},
      {"resources: [.]", "KustomizeCycle"},
      {"resources: [../..]", "KustomizeCycle"},
      {"resources: [r.yaml, ../../base]", "DuplicateResource"},
      {"patches: [{target: {}}]", "InvalidPatch"},
      {"patches: [{patch: '[]'}]", "InvalidPatch"},
      {"patches: [{patch: '[]', target: {name: '('}}]", "InvalidTarget"},
      {"patches: [{patch: '[]', target: {labelSelector: 'a b'}}]", "InvalidTarget"},
      {"patches: [{path: r.yaml}]", "PatchTargetNotFound"},
      {patched("- {op: remove, path: /metadata/name}"), "UnnamedResource"},
      {patched("- {op: remove, path: /spec/list/1}"), "PatchFailed"},
      {patched("- {op: add, path: spec/a, value: 1}"), "InvalidPatch"},
      {patched("{kind: A, metadata: {name: a}, spec: {text: 8}}"), "PatchFailed"},
      {patched("{kind: A, metadata: {name: a}, $patch: replace}"), "UnsupportedKustomize"}};
  for (const auto& [kustomization, code] : cases) {
    CAPTURE(kustomization);
    const Folder folder = build(kustomization);
    REQUIRE(codes(folder) == Codes{code});
    CHECK(folder.documents.empty());
    CHECK_FALSE(folder.errors[0].remedy.empty());
  }
}

TEST_CASE("An explicitly empty kustomization builds to nothing", "[kustomize]") {
  const Folder folder = build("resources: []");
  CHECK(folder.complete());
  CHECK(folder.documents.empty());
}

TEST_CASE("All errors of a build are reported together", "[kustomize]") {
  CHECK(codes(build("vars: [x]\nresources: [gone]\npatches: [{patch: '- op: x', target: {}}]")) ==
        Codes{"UnsupportedKustomize", "BaseNotFound", "InvalidPatch"});
}

TEST_CASE("A patched value keeps its line in the kustomization", "[kustomize]") {
  const Folder folder = build(patched("- op: add\n        path: /spec/a~1b~01\n        value: 1"));
  REQUIRE(folder.documents.size() == 1);
  const Node& root = folder.documents[0].root;
  CHECK(to_string(root.locate("spec.a/b~1")) == "enabled/a/kustomization.yaml:7:16");
  CHECK(to_string(root.locate("spec.text")) == "base/r.yaml:4:25");
}

TEST_CASE("Kustomizations nest 16 deep", "[kustomize]") {
  CHECK(build("resources: [../../b1]", chain(15, 1)).complete());
  CHECK(codes(build("resources: [../../b1]", chain(16, 1))) == Codes{"KustomizeTooDeep"});
}

TEST_CASE("Neither bases nor copies can multiply without bound", "[kustomize]") {
  CHECK(codes(build("resources: [../../b1]", chain(15, 10))) == Codes{"KustomizeTooLarge"});
  std::string copies;
  for (int i = 0; i < 40; ++i) copies += "- {op: copy, from: /spec/list, path: /spec/list/-}\n      ";
  CHECK(codes(build(patched(copies))) == Codes{"KustomizeTooLarge"});
}

}  // namespace
}  // namespace stackvend::test
