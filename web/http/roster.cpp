#include "web/http/roster.hpp"

namespace stackvend::web {

std::vector<roster::Stack> published_stacks(const Options& options, const store::Snapshot& snapshot,
                                            const std::optional<std::string>& label) {
  const std::string commit = snapshot.summary().output_commit;
  if (commit.empty() || !options.stacks) return {};
  std::vector<roster::Stack> stacks = options.stacks(commit);
  if (label) std::erase_if(stacks, [&](const roster::Stack& stack) { return !has_label(stack, *label); });
  return stacks;
}

std::vector<roster::Entitlement> published_access(const Options& options, const store::Snapshot& snapshot,
                                                  const roster::Question& question, const std::optional<Time>& at) {
  const std::string commit = snapshot.summary().output_commit;
  if (commit.empty() || !options.claims) return {};
  return entitlements(options.claims(commit, at), question);
}

}  // namespace stackvend::web
