#include "render/plan/forecast.hpp"

#include <set>

#include "render/base/narrowed_tree.hpp"
#include "render/plan/differences.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

using ChildVisitor = std::function<void(const ObjectKey&, const Json&)>;

// As much of a repository as some groups need.
struct Scope {
  std::vector<Identity> requests;
  std::set<std::string> folders;
  std::set<std::string> records;

  void add(const PlannedGroup& group) {
    for (const RequestStatus& request : group.requests) {
      requests.push_back(request.id);
      folders.insert(source_folder_of(request.path));
    }
    for (const auto& [id, record] : group.before.records) {
      records.insert(record_path(id));
      folders.insert(record->source_folder());
    }
  }
};

// Both sources get the same placeholder IDs, so these never show as a difference.
void render_with_open_gates(const PassInput& input, const Tree& source, const Scope& scope, const ChildVisitor& visit) {
  const AssumedObservation ready;
  const NarrowedTree output(*input.output, "ledger/requests", scope.records);
  const PassResult result = run_pass({.source = NarrowedTree(source, "enabled", scope.folders),
                                      .output = &output,
                                      .output_commit = input.output_commit,
                                      .settings = input.settings,
                                      .observed = ready,
                                      .now = input.now,
                                      .print_child = [](const Json& manifest) { return manifest.dump(); },
                                      .on_progress = input.on_progress,
                                      .only = &scope.requests,
                                      .stop = input.stop});
  for (const std::string& text : result.children) {
    const Json manifest = Json::parse(text);
    const std::string api_version = manifest.at("apiVersion");
    const Json& metadata = manifest.at("metadata");
    visit({api_version.substr(0, api_version.find('/')), manifest.at("kind"), metadata.at("namespace"),
           metadata.at("name")},
          manifest);
  }
}

}  // namespace

Forecast forecast_gated(const PassInput& input, const std::vector<PlannedGroup>& groups, const Tree& published_source) {
  std::set<ObjectKey> gated;
  Scope scope;
  for (const PlannedGroup& group : groups) {
    const std::size_t known = gated.size();
    for (const RequestStatus& request : group.requests)
      for (const ChildStatus& child : request.children)
        if (request.phase != Phase::Refused && child.gated()) gated.insert(child.key);
    if (gated.size() > known) scope.add(group);
  }
  if (gated.empty()) return {};

  // As text, which takes a fraction of the memory.
  std::map<ObjectKey, std::string> earlier;
  render_with_open_gates(input, published_source, scope, [&](const ObjectKey& key, const Json& manifest) {
    if (gated.contains(key)) earlier[key] = manifest.at("spec").dump();
  });
  Forecast forecast;
  if (earlier.empty()) return forecast;
  render_with_open_gates(input, input.source, scope, [&](const ObjectKey& key, const Json& manifest) {
    const auto before = earlier.find(key);
    if (before == earlier.end() || before->second == manifest.at("spec").dump()) return;
    const Json was = Json::parse(before->second);
    add_differences(forecast[key].differences, key.kind + " " + key.name, "spec", was, manifest.at("spec"));
    forecast[key].fixed_edit = fixed_edit({.group = key.group, .kind = key.kind}, {{"spec", was}}, manifest);
  });
  return forecast;
}

}  // namespace stackvend
