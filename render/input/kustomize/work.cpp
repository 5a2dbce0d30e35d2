#include "render/input/kustomize/work.hpp"

#include <utility>

namespace stackvend::kustomize {
namespace {

// A byte of text costs one step, so a build holds at most a million values or 16 MB.
constexpr std::size_t kStepsPerValue = 16;
constexpr std::size_t kMostSteps = 1'000'000 * kStepsPerValue;

std::size_t cost_of(const Node& value) {
  std::size_t steps = kStepsPerValue;
  if (value.scalar.is_string()) steps += value.scalar.get_ref<const std::string&>().size();
  for (const Node& item : value.items) steps += cost_of(item);
  for (const Member& member : value.members) steps += member.key.size() + cost_of(member.value);
  return steps;
}

}  // namespace

void Work::report(const Diagnostic& error) {
  if (reported_.insert(error).second) files_->report(error);
}

void Work::refuse(const Position& where, std::string code, std::string message, std::string remedy) {
  report(
      {.where = where.location(), .code = std::move(code), .message = std::move(message), .remedy = std::move(remedy)});
}

bool Work::spend(std::size_t steps, const Position& where) {
  if (exhausted()) return false;
  files_->weigh(steps_ += steps);
  if (exhausted())
    refuse(where, "KustomizeTooLarge", "this build grows past the limit of 1,000,000 values or 16 MB",
           "Split it into several directories, and look for a base or a copy operation that is repeated.");
  return !exhausted();
}

bool Work::spend_on_copy(const Node& value, const Position& where) {
  return !exhausted() && spend(cost_of(value), where);
}

bool Work::exhausted() const { return steps_ > kMostSteps || files_->over_allowance(); }

}  // namespace stackvend::kustomize
