// Prints each type that stackvend renders, for the CRDs that the tests generate.
#include <iostream>

#include "render/provider/types.hpp"

int main() {
  for (const auto* type : stackvend::outside_types()) {
    std::cout << type->group << ' ' << type->version << ' ' << type->kind << ' ' << type->plural << '\n';
  }
}
