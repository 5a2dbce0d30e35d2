#include "render/engine/pacing/sections.hpp"

namespace stackvend {

const Section<Freeze>& freeze_section() {
  using namespace field;
  static const Section<Freeze> section{
      {.field = object(
           "freeze", "Holds every change and removal, apart from disarming and the handover of tokens.",
           {nonblank("reason", "Shown to those who wait.").required().into(&Freeze::reason),
            list("usages", "The stacks that it holds, with their dependants; every request if left out.", nonempty())
                .at_least(1)
                .into(&Freeze::usages),
            field::time("until", "When it ends by itself.").into(&Freeze::until)})}};
  return section;
}

const Section<Rollout>& rollout_section() {
  using namespace field;
  static const Section<Rollout> section{
      {.field =
           object("rollout", "Has stacks take in batches any change that no edit of their request caused.",
                  {list("order", "Usages, first to last. Others come after them.", nonempty())
                       .distinct()
                       .into(&Rollout::order),
                   integer("batch", "How many stacks take it at a time.").at_least(1).required().into(&Rollout::batch),
                   duration("soak", "How long a batch must be Ready before the next one starts.")
                       .checked([](std::chrono::nanoseconds soak) {
                         return soak.count() < 0 ? Complaint("must not be negative") : std::nullopt;
                       })
                       .otherwise("10m")
                       .into(&Rollout::soak)})}};
  return section;
}

std::optional<Freeze> freeze_at(Time now, const Policy& policy) {
  if (!policy.contents(freeze_section()).whole.faults.empty()) return Freeze{"the policy's freeze cannot be read"};
  std::optional<Freeze> freeze = policy.valid_value(freeze_section());
  if (freeze && now >= freeze->until.value_or(Time::max())) freeze.reset();
  return freeze;
}

}  // namespace stackvend
