#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <format>

#include "embedded/takeover_files.hpp"
#include "render/base/text.hpp"
#include "render/takeover/takeover.hpp"

namespace stackvend {
namespace {

std::string shell_line(const std::string& function, const std::vector<std::string>& arguments) {
  std::string line = function;
  for (const std::string& word : arguments)
    line += " " + (matches(word, R"(\A[\w./-]+\z)") ? word : "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'");
  return line + "\n";
}

std::string for_kubectl(const std::string& api_version, const std::string& kind, const std::string& name) {
  const std::vector<std::string> parts = split(api_version, '/');
  return std::format("{}.{}.{}/{}", lower_case(kind), parts.back(), parts.front(), name);
}

std::string differences_of(const Takeover& takeover) {
  std::string lines;
  for (const ComparedChild& child : takeover.children)
    if (child.verdict != ComparedChild::Verdict::Same)
      lines += "#   " +
               absl::CEscape(std::format("{}: {} {}/{}{}", word_of(child.verdict, kChildVerdicts), child.key.kind,
                                         child.key.namespace_, child.key.name,
                                         child.fields.empty() ? "" : " (" + join(child.fields, ", ") + ")")) +
               "\n";
  return lines.empty() ? "" : "#\n# Read these first. What is Unclaimed stays in the cluster, with no owner.\n" + lines;
}

}  // namespace

std::string adoption_script(const Takeover& takeover, const std::string& api_group) {
  // A ladder's composite owns those of its rungs and would make them again, so it comes first.
  std::set<std::tuple<bool, std::string, std::string>> composites;
  std::string awaits, releases;
  std::size_t objects = 0;
  for (const ComparedChild& child : takeover.children) {
    if (!child.live || !child.live->owner || !child.live->owner->api_version.starts_with(api_group + "/")) continue;
    const auto& [api_version, owner, owner_uid] = *child.live->owner;
    const std::string& in = child.key.namespace_;
    composites.emplace(true, in, for_kubectl(api_version, owner.kind, owner.name));
    if (const auto parent = takeover.parents.find(owner); parent != takeover.parents.end())
      composites.emplace(false, in, for_kubectl(api_version, parent->second.kind, parent->second.name));
    const std::string object = for_kubectl(child.live->api_version, child.key.kind, child.key.name);
    if (child.has_manifest) {
      awaits += shell_line("await_ours", {in, object, child.live->uid, child.request.kind + "/" + child.request.name});
      releases += shell_line("release", {in, object});
    }
    releases += shell_line("drop_owner", {in, object, owner_uid});
    ++objects;
  }
  if (objects == 0) return "";
  const auto for_each_composite = [&](const char* function) {
    std::string lines;
    for (const auto& [is_inner, in, name] : composites) lines += shell_line(function, {in, name});
    return lines;
  };
  return std::format(
      "#!/bin/sh\n# Takes {} objects over from Crossplane's composites, in kubectl's current cluster.\n"
      "# Each step looks before it acts, so it may be stopped anywhere and run again.\n{}{}\n"
      "echo '1. Checking the old Applications'\n{}\necho '2. Pausing the composites'\n{}\n"
      "echo '3. Waiting for the manifests. Now start stackvend with the cluster in view, and apply deploy/argocd'\n{}\n"
      "echo '4. Releasing the objects. From here on there is no way back'\n{}\n"
      "echo '5. Deleting the composites, which own nothing now'\n{}\necho 'Done.'\n",
      objects, differences_of(takeover), embedded::takeover_files().begin()->second,
      for_each_composite("require_stopped_application"), for_each_composite("pause"), awaits, releases,
      for_each_composite("retire"));
}

}  // namespace stackvend
