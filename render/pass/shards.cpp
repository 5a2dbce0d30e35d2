#include "render/pass/shards.hpp"

#include <format>

namespace stackvend {

Ledger join_shards(const Ledger& own, const PassInput& input, std::map<std::string, RecordCache>& caches) {
  const RenderSettings& settings = input.settings;
  for (const auto& [id, record] : own.records)
    if (!settings.serves(id.namespace_) && !record->decommission.removed())
      return {.stop =
                  Stop{Stop::Cause::Rebind,
                       std::format("The output branch holds {}, so it must keep that namespace. Add --namespace {}.",
                                   to_string(id), id.namespace_)}};
  Ledger fleet = own;
  fleet.binding = Binding{.namespaces = settings.namespaces};
  for (const auto& [branch, tree] : input.other_shards) {
    Ledger other = read_ledger(*tree, caches[branch]);
    if (other.stop) return {.stop = Stop{other.stop->cause, "On the branch " + branch + ": " + other.stop->message}};
    if (!other.binding) continue;
    for (const std::string& name : settings.namespaces)
      if (other.binding->namespaces.empty() || other.binding->namespaces.contains(name))
        return {.stop =
                    Stop{Stop::Cause::Rebind,
                         std::format("The branch {} serves the namespace {} already. Give each namespace to one shard.",
                                     branch, name)}};
    fleet.binding->namespaces.merge(other.binding->namespaces);
    std::erase_if(other.records, [&](const auto& entry) { return settings.serves(entry.first.namespace_); });
    fleet.records.merge(other.records);
  }
  return fleet;
}

}  // namespace stackvend
