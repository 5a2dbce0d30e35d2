#pragma once

#include "render/engine/pass.hpp"

namespace stackvend {

// What a few of a large repository's directories call for.
struct Sample {
  std::size_t directories = 0;  // in all
  std::set<ResourceType> types;
};

// Empty for a repository that is decided as quickly in whole.
std::optional<Sample> sample_of(const Tree& source, const RenderSettings& settings, Time now,
                                const std::stop_token& stop);

}  // namespace stackvend
