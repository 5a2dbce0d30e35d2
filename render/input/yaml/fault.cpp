#include "render/input/yaml/fault.hpp"

#include <algorithm>
#include <format>

namespace stackvend {

void fail_at(std::string_view text, std::size_t offset, Fault fault) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  throw PlacedFault{std::move(fault), static_cast<int>(std::ranges::count(before, '\n') + 1),
                    static_cast<int>(before.size() - line_start + 1)};
}

Fault nested_too_deep(const ReadLimits& limits) {
  return {"NestedTooDeep", std::format("values are nested more than {} deep", limits.depth), "Flatten them."};
}

Fault too_many_nodes(const ReadLimits& limits) {
  return {"TooManyNodes", std::format("the file holds more than {} values once aliases are expanded", limits.nodes),
          "Split the file, or use fewer anchors and aliases."};
}

}  // namespace stackvend
