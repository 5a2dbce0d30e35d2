#include <format>

#include "render/base/text.hpp"
#include "render/provider/outside_type.hpp"
#include "render/takeover/takeover.hpp"

namespace stackvend {
namespace {

using ChildVerdict = ComparedChild::Verdict;

// The live object may have more keys, which the provider and the API server fill in.
void add_unmet(const Json& wanted, const Json& live, const std::string& path, std::vector<std::string>& fields) {
  if (wanted.is_object() && (live.is_object() || live.is_null())) {
    for (const auto& [key, value] : wanted.items())
      add_unmet(value, live.contains(key) ? live.at(key) : Json(), path + "." + key, fields);
  } else if (wanted.is_array() && live.is_array() && wanted.size() == live.size()) {
    for (std::size_t i = 0; i < wanted.size(); ++i)
      add_unmet(wanted[i], live[i], std::format("{}[{}]", path, i), fields);
  } else if (wanted != live && !(live.is_null() && wanted.empty())) {
    fields.push_back(path);
  }
}

std::string dotted(std::string path) {
  std::ranges::replace(path, '/', '.');
  return path;
}

void compare_child(const Json& manifest, const LiveObject& live, ComparedChild& child) {
  const Json spec = value_at(manifest, "/spec");
  add_unmet(spec, live.spec, "spec", child.fields);
  // These go when the composition lets go.
  for (const std::string& pointer : live.composed_only)
    if (value_at(spec, pointer).is_null() && !value_at(live.spec, pointer).empty())
      child.fields.push_back("spec" + dotted(pointer));
  // The provider puts the organization before a name.
  const std::string name = text_at(manifest, "/metadata/annotations/crossplane.io~1external-name");
  if (!name.empty() && name != live.external_name && !live.external_name.ends_with(":" + name))
    child.fields.emplace_back("metadata.annotations.crossplane.io/external-name");
  if (child.fields.empty()) return;
  child.verdict = ChildVerdict::Changes;
  for (const std::string& fixed : traits_of({.group = child.key.group, .kind = child.key.kind}).fixed)
    for (const std::string& field : child.fields)
      if ((field + ".").starts_with("spec.forProvider." + dotted(fixed) + "."))
        child.note = "the provider cannot change " + field + " in place";
}

ObjectKey key_of_manifest(const Json& manifest) {
  return {split(text_at(manifest, "/apiVersion"), '/').front(), text_at(manifest, "/kind"),
          text_at(manifest, "/metadata/namespace"), text_at(manifest, "/metadata/name")};
}

Identity made_for(const ObjectKey& key, const LiveObject& live) {
  const std::vector<std::string> ours = split(live.request, '/');
  if (ours.size() == 2) return {ours[0], key.namespace_, ours[1]};
  return live.owner ? live.owner->id : Identity();
}

}  // namespace

Takeover compare_with(const LiveCluster& cluster, const Tree& source, const RenderSettings& settings, Time now) {
  const PassResult result = run_pass({.source = source,
                                      .settings = settings,
                                      .observed = cluster.view,
                                      .now = now,
                                      .print_child = [](const Json& manifest) { return manifest.dump(); }});
  Takeover takeover{.diagnostics = result.diagnostics};
  std::map<ObjectKey, ComparedChild> children;
  std::set<Identity> requests;
  for (const RequestStatus& request : result.requests) {
    requests.insert(request.id);
    for (const ChildStatus& status : request.children) {
      ComparedChild& child = children[status.key] = {status.key, request.id};
      if (const auto live = cluster.objects.find(status.key); live != cluster.objects.end()) child.live = &live->second;
      if (status.gated()) child.note = status.detail();
      if (!child.live || status.gated()) child.verdict = child.live ? ChildVerdict::Unclaimed : ChildVerdict::New;
    }
    for (const RungStatus& rung : request.details.ladder.value_or(LadderStatus()).rungs)
      takeover.parents[{std::string(kStackKind), request.id.namespace_, rung.stack}] = request.id;
  }
  for (const std::string& text : result.children) {
    const Json manifest = Json::parse(text);
    ComparedChild& child = children.at(key_of_manifest(manifest));
    child.has_manifest = true;
    if (child.live) compare_child(manifest, *child.live, child);
  }
  for (const auto& [key, live] : cluster.objects)
    if (const Identity request = made_for(key, live); requests.contains(request))
      children.try_emplace(
          key, ComparedChild{.key = key, .request = request, .verdict = ChildVerdict::Unclaimed, .live = &live});
  for (auto& [key, child] : children) takeover.children.push_back(std::move(child));
  std::ranges::stable_sort(takeover.children, {}, &ComparedChild::request);
  return takeover;
}

}  // namespace stackvend
