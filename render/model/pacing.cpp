#include "render/model/pacing.hpp"

#include <format>

#include "render/base/text.hpp"

namespace stackvend {

Json as_json(const Pacing& pacing) {
  Json json = Json::object();
  if (const auto& freeze = pacing.freeze)
    json["freeze"] = {{"reason", freeze->reason},
                      {"usages", freeze->usages},
                      {"until", freeze->until ? Json(format_time(*freeze->until)) : Json()},
                      {"waiting", pacing.frozen}};
  if (const auto& rollout = pacing.rollout)
    json["rollout"] = {{"waiting", rollout->waiting},
                       {"done", rollout->done},
                       {"batch", rollout->batch},
                       {"haltedBy", rollout->halted_by}};
  return json;
}

Pacing pacing_in(const Json& json) {
  Pacing pacing{.frozen = value_at(json, "/freeze/waiting", 0)};
  if (const Json freeze = value_at(json, "/freeze"); freeze.is_object())
    pacing.freeze = Freeze{freeze.at("reason"), freeze.at("usages"), parse_time(text_at(freeze, "/until"))};
  if (const Json rollout = value_at(json, "/rollout"); rollout.is_object())
    pacing.rollout =
        RolloutProgress{rollout.at("waiting"), rollout.at("done"), rollout.at("batch"), rollout.at("haltedBy")};
  return pacing;
}

std::string in_words(const Freeze& freeze) {
  return std::format("until {}, for {}", freeze.until ? format_time(*freeze.until) : "the policy lifts it",
                     in_quotes(freeze.reason));
}

std::vector<std::pair<std::string, std::string>> in_words(const Pacing& pacing) {
  std::vector<std::pair<std::string, std::string>> lines;
  if (const auto& freeze = pacing.freeze)
    lines.emplace_back("Frozen", std::format("Changes to {} stacks are held {}. Requests that wait: {}.",
                                             freeze->usages.empty() ? "all" : join(freeze->usages, " and "),
                                             in_words(*freeze), pacing.frozen));
  if (!pacing.rollout) return lines;
  const auto& [waiting, done, batch, halted_by] = *pacing.rollout;
  const std::string figures = std::format("Stacks done: {}. In the batch: {}{}. Waiting: {}.", done, batch.size(),
                                          batch.empty() ? "" : " (" + join_some(batch) + ")", waiting);
  if (halted_by.empty())
    lines.emplace_back("Rollout", figures);
  else
    lines.emplace_back("Rollout halted", std::format("Degraded with the change: {}. Mend that, or revert it. {}",
                                                     join_some(halted_by), figures));
  return lines;
}

}  // namespace stackvend
