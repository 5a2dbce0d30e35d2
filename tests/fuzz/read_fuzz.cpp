// libFuzzer target for the reader, Kustomize and the emit-then-parse round trip. Built and run by scripts/fuzz.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "render/base/text.hpp"
#include "render/input/source/source.hpp"
#include "render/input/yaml/reader.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "tests/support/memory_tree.hpp"

namespace stackvend {
namespace {

void require(bool holds, std::string_view rule, std::string_view detail = "") {
  if (holds) return;
  std::cerr << "Broken rule: " << rule << "\n" << detail << "\n";
  std::abort();
}

void check_errors(const Diagnostics& errors) {
  for (const Diagnostic& error : errors) {
    const std::string line = to_string(error);
    require(!error.where.file.empty() && !error.code.empty() && !error.remedy.empty(),
            "an error has a place, a code and a remedy", line);
    require(is_valid_utf8(line) && line.find('\n') == std::string::npos, "an error is one line of UTF-8", line);
  }
}

void check_round_trip(const Json& value) {
  const std::string text = emit_yaml(value);
  require(text.find("+argocd:skip-file-rendering") == std::string::npos, "no output spells the skip marker", text);
  const PlainDocuments parsed = parse_yaml(text, "emitted");
  require(parsed.errors.empty() && parsed.documents == std::vector<Json>{value}, "what is emitted reads back equal",
          text);
}

void check_file(std::string_view bytes) {
  const YamlFile file = read_yaml(bytes, "file.yaml", {.nodes = 20'000});
  require(file.errors.empty() || file.documents.empty(), "a refused file yields no document");
  check_errors(file.errors);
  for (const YamlDocument& document : file.documents) check_round_trip(document.root.to_json());
  if (is_valid_utf8(bytes)) check_round_trip({{std::string(bytes), Json::array({std::string(bytes)})}});
}

// Lines of "====" part the input into these files, in this order.
void check_repository(std::string_view input) {
  constexpr std::string_view kSeparator = "\n====\n";
  test::FileMap files;
  for (const char* path : {"enabled/a/kustomization.yaml", "enabled/a/request.yaml", "enabled/a/patch.yaml",
                           "base/kustomization.yaml", "base/request.yaml", "enabled/b/request.yaml"}) {
    const std::size_t end = input.find(kSeparator);
    files[path] = input.substr(0, end);
    check_file(files[path]);
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + kSeparator.size());
  }
  FolderCache cache;
  const Source source = read_source(test::MemoryTree(files), cache);
  for (const auto& folder : source.folders) {
    check_errors(folder->errors);
    require(folder->kustomization.empty() || folder->errors.empty() || folder->documents.empty(),
            "half a build counts for nothing");
  }
}

}  // namespace
}  // namespace stackvend

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stackvend::check_repository({reinterpret_cast<const char*>(data), size});
  return 0;
}
