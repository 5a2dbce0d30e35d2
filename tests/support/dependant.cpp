#include "tests/support/dependant.hpp"

#include "render/input/yaml/text_forms.hpp"

namespace stackvend::test {

Shop::Shop() {
  stack("shop", "{baselineDashboards: {enabled: false}}");
  settle();
}

void Shop::ask(const std::string& kind, const std::string& name, const std::string& patch) {
  std::string& text = files[path_of(kind, name)];
  Json spec = text.empty() ? yaml("{stackRef: {name: shop}}") : yaml(text)["spec"];
  spec.merge_patch(yaml(patch));
  text = request_text(kind, name, spec);
}

World Shop::tried(const std::string& kind, const std::string& name, const std::string& patch) {
  const FileMap before = files;
  ask(kind, name, patch);
  World trial;
  trial.files = std::exchange(files, before);
  trial.output = output;
  trial.cluster = cluster;
  trial.now = now;
  trial.pass();
  return trial;
}

Strings Shop::errors_of(const std::string& kind, const std::string& name, const std::string& patch) {
  return tried(kind, name, patch).errors();
}

Strings Shop::warnings_of(const std::string& kind, const std::string& name, const std::string& patch) {
  return tried(kind, name, patch).warnings();
}

Strings Shop::published(const std::string& request) const {
  Strings names;
  for (const ChildStatus& child : status(request).children)
    if (child.published()) names.push_back(child.logical_name);
  return names;
}

Counts Shop::growth(const std::string& request) {
  publish();
  Counts counts;
  for (int steps = 0; steps < 20; ++steps, step())
    if (const std::size_t count = published(request).size(); counts.empty() || counts.back() != count)
      counts.push_back(count);
  return counts;
}

std::string Shop::external_name(const std::string& object) const {
  return text_at(manifest(object), "/metadata/annotations/crossplane.io~1external-name");
}

void Shop::report(const std::string& object, const std::string& member, const Json& value) {
  cluster.edit(object, [&](Json& live) { live["status"]["atProvider"].merge_patch({{member, value}}); });
}

bool Shop::mentions(const std::string& text) const {
  const auto has = [&](const std::string& whole) { return whole.find(text) != std::string::npos; };
  return std::ranges::any_of(output.files(), [&](const auto& file) { return has(file.second); }) ||
         std::ranges::any_of(last.requests, [&](const RequestStatus& each) { return has(as_json(each).dump()); });
}

}  // namespace stackvend::test
