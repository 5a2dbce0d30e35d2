#include "render/engine/incremental/shards.hpp"

#include <format>

namespace stackvend {

Shards read_shards(const PassInput& input) {
  Shards shards{input.settings.namespaces};
  for (const auto& [branch, tree] : input.other_shards) {
    Ledger other = read_heading(*tree);
    if (other.stop) return {.stop = Stop{other.stop->cause, "On the branch " + branch + ": " + other.stop->message}};
    if (!other.binding) continue;
    for (const std::string& name : input.settings.namespaces)
      if (other.binding->namespaces.empty() || other.binding->namespaces.contains(name))
        return {.stop =
                    Stop{Stop::Cause::Rebind,
                         std::format("The branch {} serves the namespace {} already. Give each namespace to one shard.",
                                     branch, name)}};
    shards.served.merge(other.binding->namespaces);
  }
  return shards;
}

std::optional<Stop> check_served(const Record& own, const RenderSettings& settings) {
  if (settings.serves(own.id.namespace_) || own.decommission.removed()) return std::nullopt;
  return Stop{Stop::Cause::Rebind,
              std::format("The output branch holds {}, so it must keep that namespace. Add --namespace {}.",
                          to_string(own.id), own.id.namespace_)};
}

}  // namespace stackvend
