#pragma once

#include "render/kit/kind.hpp"
#include "tests/support/world.hpp"

namespace stackvend::test {

// An entry of the catalog, as a repository: the examples' policy, the request, and those that it refers to.
struct Example {
  std::string entry;
  const Kind* kind = nullptr;
  Json document;
  FileMap others;

  std::string path() const { return "enabled/" + entry + "/request.yaml"; }
  std::string request() const { return kind->name + "/" + document["metadata"]["name"].get<std::string>(); }
  FileMap files() const { return files_with(document); }
  FileMap files_with(const Json& other_document) const;
};

// Those of examples/catalog/, and "team-note". The first call registers that kind.
// With nothing but what the platform team installs.
Cluster prepared_cluster();

const std::vector<Example>& examples();
const Example& example(const std::string& entry);

}  // namespace stackvend::test
