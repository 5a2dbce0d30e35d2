#include "render/kinds/stack/stack.hpp"
#include "render/lifecycle/arming.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

constexpr const char* kWarnedKey = "warnedOfDeadline";

Json warning_rule(const std::string& slug, const std::string& deadline) {
  const Json always_firing = {{"refId", "A"},
                              {"queryType", ""},
                              {"datasourceUid", "-100"},
                              {"relativeTimeRange", one({{"from", 0}, {"to", 0}})},
                              {"model", R"({"expression":"1","refId":"A","type":"math"})"}};
  return {{"name", "Stack expiry warning"},
          {"uid", kExpiryWarningName},
          {"condition", "A"},
          {"data", one(always_firing)},
          {"noDataState", "NoData"},
          {"execErrState", "Alerting"},
          {"annotations", {{"summary", "Stack " + slug + " expires at " + deadline}}},
          {"labels", {{"severity", "warning"}, {"vending_expiry", "true"}}},
          {"notificationSettings", one({{"contactPoint", "Incident relay production"}})}};
}

}  // namespace

void render_expiry(const Stack& stack, const Gate& serving, Rendering& out) {
  const Time deadline = stack.expiry->deadline(), warning_starts = deadline - stack.expiry_policy->warning_before;
  const std::string shown = format_time(deadline);
  const Surroundings& around = out.surroundings();
  // Both moments go into the ledger, so that a daemon with an earlier clock undoes neither.
  const bool expired = has_passed(deadline, around.now, around.record);
  const bool warning =
      !expired && (around.now >= warning_starts || out.recall(kWarnedKey) == format_time(warning_starts));
  if (expired)
    out.remember(kPassedDeadlineKey, shown);
  else
    out.wake_at(warning ? deadline : warning_starts);

  ExpiryStatus& status = out.details().expiry.emplace(ExpiryStatus{deadline, expired, warning});
  for (const Extension& extension : stack.expiry->extensions) status.extensions.push_back(extension.as_written);
  if (!warning) return;
  out.remember(kWarnedKey, format_time(warning_starts));
  const std::string& folder = stack.expiry_policy->warning_folder_uid;
  out.want({"expiry-warning", &types::kRuleGroup, stack.slug + "-expiry-warning", folder + ":" + kExpiryWarningName,
            Wave::Workload, Deletion::Always},
           serving, [&] {
             return managed(stack.slug,
                            {{"name", kExpiryWarningName},
                             {"folderUid", folder},
                             {"intervalSeconds", 60},
                             {"rule", one(warning_rule(stack.slug, shown))}},
                            Management::All);
           });
}

}  // namespace stackvend
