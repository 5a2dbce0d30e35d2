#pragma once

#include <optional>
#include <string>

#include "render/kit/kind.hpp"
#include "render/kit/secrets.hpp"
#include "render/kit/stack.hpp"

// What k6 and Synthetic Monitoring share: an installation that trades one of the stack's tokens for the product's own.
namespace stackvend {

struct ProductHost {
  StackSpec stack;
  std::string organization_provider;
  SecretStore store;
};

// Empty while the stack is not accepted; the request then waits, and its rules are checked when the stack arrives.
std::optional<ProductHost> admit_host(const Admission& in);

// Holds every child unless the stack is open. That includes its tokens and their PushSecrets being Ready, which stands
// in for reading the bootstrap Secret. Refuses the request if the installation belongs to another stack.
Gate host_gate(const Child& installation, Rendering& out);

// The child that publishes the product's token, at a path that the stack keeps for it.
Child product_push(std::string logical_name, std::string name, const std::string& document, const Rendering& out);

}  // namespace stackvend
