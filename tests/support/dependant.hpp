#pragma once

#include "tests/support/world.hpp"

namespace stackvend::test {

using Counts = std::vector<std::size_t>;

// The stack "shop", settled, and requests that depend on it.
struct Shop : World {
  Shop();

  // Writes a request, or merges `patch` into the spec that it has.
  void ask(const std::string& kind, const std::string& name, const std::string& patch);
  void drop(const std::string& kind, const std::string& name) { files.erase(path_of(kind, name)); }
  // The errors that this edit would bring. It is undone afterwards, and publishes nothing.
  Strings errors_of(const std::string& kind, const std::string& name, const std::string& patch);
  // Likewise the warnings.
  Strings warnings_of(const std::string& kind, const std::string& name, const std::string& patch);

  // The logical names of the request's children that are on the output branch.
  Strings published(const std::string& request) const;
  // How many those are after each step, without repeats, until it settles.
  Counts growth(const std::string& request);
  Json policies(const std::string& object) const { return manifest(object).at("spec").at("managementPolicies"); }
  std::string external_name(const std::string& object) const;
  // Sets a member of its status.atProvider; null takes that away.
  void report(const std::string& object, const std::string& member, const Json& value);
  // The whole output branch, and the status of every request.
  bool mentions(const std::string& text) const;

 private:
  static std::string path_of(const std::string& kind, const std::string& name) {
    return "enabled/shop/" + kind + "-" + name + ".yaml";
  }
  World tried(const std::string& kind, const std::string& name, const std::string& patch);
};

inline const Json kWithoutLateInitialization = {"Create", "Observe", "Update"};

}  // namespace stackvend::test
