#include "tests/model/pacing_referee.hpp"

namespace stackvend::test::model {
namespace {

bool permits_deletion(const Json& manifest) {
  return value_at(manifest, "/spec/managementPolicies/0") == Json("*") ||
         std::ranges::count(value_at(manifest, "/spec/managementPolicies"), Json("Delete")) > 0 ||
         text_at(manifest, "/spec/deletionPolicy") == "Delete";
}

// Both are null for a file that is not there.
bool hands_over(const Json& was, const Json& is) {
  const Json& either = is.is_null() ? was : is;
  if (text_at(either, "/kind").ends_with("Token")) return value_at(is, "/spec/managementPolicies/0") != Json("*");
  if (was.is_null() || is.is_null()) return false;
  return std::ranges::all_of(Json::diff(was, is), [](const Json& edit) {
    return matches(text_at(edit, "/path"), "(SecretRef/name|/secret/name|/force-sync)$");
  });
}

Json manifest_in(const MemoryTree& tree, const std::string& path) {
  const std::optional<Entry> file = tree.find(path);
  return file ? parsed_manifest(tree, file->id) : Json();
}

}  // namespace

void PacingReferee::watch_pass(const Repository& repository, const World& world, const MemoryTree& before) {
  std::set<std::string> waiting;
  for (const RequestStatus& request : world.last.requests)
    if (request.reason == kRolloutPending) waiting.insert(request.id.kind + "/" + request.id.name);
  if (!waiting.empty()) reached_.insert("waiting in a rollout");
  if (world.last.pacing.frozen > 0) reached_.insert("frozen");
  for (const auto& [path, content] : world.last.changes) {
    if (!path.ends_with(".yaml") || (!repository.frozen && waiting.empty())) continue;
    const Json was = manifest_in(before, path), is = manifest_in(world.output, path);
    const Json& either = is.is_null() ? was : is;
    if (!repository.frozen && !waiting.contains(text_at(either, "/metadata/annotations/stackvend~1request"))) continue;
    const std::string during = repository.frozen ? " in a freeze" : " in a rollout";
    // A manifest that Argo CD applied late is published again, to disarm it.
    const bool returns = was.is_null() && !text_at(is, "/metadata/annotations/stackvend~1lifecycle-epoch").empty();
    if (!is.is_null() && !permits_deletion(is) && (permits_deletion(was) || returns))
      reached_.insert("disarmed" + during);
    else if (hands_over(was, is))
      reached_.insert("a handover" + during);
    else
      throw Violation("changed" + during + ": " + name_of(either));
  }
}

}  // namespace stackvend::test::model
