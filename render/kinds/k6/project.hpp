#pragma once

#include "render/kinds/k6/spec.hpp"
#include "render/kinds/product.hpp"

namespace stackvend::k6 {

struct Project : Request, ProjectSpec {
  std::string name;
  std::optional<ProductHost> host;
  Limits limits;
  // An accepted request that a tighter policy has overtaken. The new caps are published all the same.
  std::vector<Blueprint::Violation> violations;

  void draw(Blueprint& out) const override;
};

}  // namespace stackvend::k6
