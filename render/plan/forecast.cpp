#include "render/plan/differences.hpp"

#include <set>

#include "render/base/vectors.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

using ChildVisitor = std::function<void(const ObjectKey&, const Json&)>;

// Both sources get the same placeholder IDs, so these never show as a difference.
void render_with_open_gates(const PassInput& input, const Tree& source, const std::vector<Identity>* only,
                            const ChildVisitor& visit) {
  const AssumedObservation ready;
  const PassResult result = run_pass({.source = source,
                                      .output = input.output,
                                      .output_commit = input.output_commit,
                                      .settings = input.settings,
                                      .observed = ready,
                                      .now = input.now,
                                      .print_child = [](const Json& manifest) { return manifest.dump(); },
                                      .on_progress = input.on_progress,
                                      .only = only,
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

Forecast forecast_gated(const PassInput& input, const PassResult& result, const Tree& published_source,
                        bool same_policy) {
  std::set<ObjectKey> gated;
  for (const RequestStatus& request : result.requests)
    for (const ChildStatus& child : request.children)
      if (request.phase != Phase::Refused && child.gated()) gated.insert(child.key);
  if (gated.empty()) return {};

  // Under one policy, only an edited request and its relations can differ.
  std::vector<Identity> edited;
  if (same_policy) {
    const SourceChanges changes = compare_sources(&published_source, input.source, input.settings);
    for (const auto* some : {&changes.added, &changes.changed, &changes.removed}) append(edited, *some);
    if (edited.empty()) return {};
  }
  const std::vector<Identity>* only = same_policy ? &edited : nullptr;

  // As text, which takes a fraction of the memory.
  std::map<ObjectKey, std::string> earlier;
  render_with_open_gates(input, published_source, only, [&](const ObjectKey& key, const Json& manifest) {
    if (gated.contains(key)) earlier[key] = manifest.at("spec").dump();
  });
  Forecast forecast;
  if (earlier.empty()) return forecast;
  render_with_open_gates(input, input.source, only, [&](const ObjectKey& key, const Json& manifest) {
    const auto before = earlier.find(key);
    if (before == earlier.end() || before->second == manifest.at("spec").dump()) return;
    const Json was = Json::parse(before->second);
    add_differences(forecast[key].differences, key.kind + " " + key.name, "spec", was, manifest.at("spec"));
    forecast[key].fixed_edit = fixed_edit({.group = key.group, .kind = key.kind}, {{"spec", was}}, manifest);
  });
  return forecast;
}

}  // namespace stackvend
