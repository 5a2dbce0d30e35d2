#pragma once

#include <string>

#include "render/base/json.hpp"
#include "render/base/tree.hpp"

namespace stackvend {

// The output branch as a pass rewrites it. Only real differences become changes.
class Output {
 public:
  explicit Output(const Tree* previous) : previous_(previous) {}

  // Each returns whether it changed anything. A write wins over an erase, whichever comes first, so that a child can
  // pass from one request to another.
  bool write(const std::string& path, std::string content);
  bool erase(const std::string& path);

  // Without one, nothing needs to be written.
  bool has_branch() const { return previous_ != nullptr; }

  // As last published. Throws if the ledger names a manifest that the branch lacks.
  Json manifest(const std::string& path) const;
  std::optional<Json> find_manifest(const std::string& path) const;

  Changes take();

 private:
  std::optional<Entry> find(const std::string& path) const;

  const Tree* previous_;
  Changes changes_;
  // Files are visited a directory at a time.
  mutable std::string directory_path_;
  mutable std::optional<Entry> directory_;
};

}  // namespace stackvend
