#include "tests/conformance/examples.hpp"

#include <filesystem>

#include "daemon/demo/provider.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/kinds/registry.hpp"

namespace stackvend {
Kind team_note_kind();
}

namespace stackvend::test {
namespace {

constexpr const char* kTeamNote = R"(
apiVersion: platform.example.org/v1beta1
kind: GrafanaTeamNote
metadata: {name: welcome}
spec: {stackRef: {name: exampleminimal}, team: exampleteam, text: The team is on call, tags: [teams]}
)";

Example example_of(const std::string& entry, const Json& document) {
  return {entry, find_kind(document.at("kind").get<std::string>()), document,
          files_in(STACKVEND_SOURCE_DIR "/examples/platform", "platform/")};
}

void add_referred(Example& to, const Example& referrer, const std::vector<Example>& all) {
  to.others["enabled/README.md"] = "Requests go here.\n";
  for (const Identity& id : references_in(*referrer.kind, referrer.document["spec"], ""))
    for (const Example& each : all)
      if (each.request() == id.kind + "/" + id.name) {
        to.others[each.path()] = emit_yaml(each.document);
        add_referred(to, each, all);
      }
}

std::vector<Example> read_examples() {
  add_kind(team_note_kind());  // the registry line
  std::vector<Example> all = {example_of("team-note", yaml(kTeamNote))};
  for (const auto& folder : std::filesystem::directory_iterator(STACKVEND_SOURCE_DIR "/examples/catalog"))
    for (const auto& [name, text] : files_in(folder.path(), ""))
      if (name != "kustomization.yaml") all.push_back(example_of(folder.path().filename(), yaml(text)));
  std::ranges::sort(all, {}, &Example::entry);
  for (Example& each : all) add_referred(each, each, all);
  return all;
}

}  // namespace

FileMap Example::files_with(const Json& other_document) const {
  FileMap all = others;
  all[path()] = emit_yaml(other_document);
  return all;
}

Cluster prepared_cluster() {
  Cluster cluster;
  cluster.install(demo::organization_config("grafana-vending", "grafana-cloud-americas"));
  return cluster;
}

const std::vector<Example>& examples() {
  static const std::vector<Example> all = read_examples();
  return all;
}

const Example& example(const std::string& entry) {
  const auto found = std::ranges::find(examples(), entry, &Example::entry);
  if (found == examples().end()) throw std::out_of_range("no example " + entry);
  return *found;
}

}  // namespace stackvend::test
