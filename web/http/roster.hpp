#pragma once

#include <optional>
#include <string>
#include <vector>

#include "web/http/route.hpp"

// What the page and the API both ask of the ledger.
namespace stackvend::web {

// `label` is KEY=VALUE.
std::vector<roster::Stack> published_stacks(const Options& options, const store::Snapshot& snapshot,
                                            const std::optional<std::string>& label);

// Now, or as published at that time.
std::vector<roster::Entitlement> published_access(const Options& options, const store::Snapshot& snapshot,
                                                  const roster::Question& question, const std::optional<Time>& at);

}  // namespace stackvend::web
