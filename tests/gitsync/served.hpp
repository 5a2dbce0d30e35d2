#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "gitsync/transfer.hpp"

namespace stackvend::git::testing {

// A TCP socket on a free loopback port that accepts connections and says nothing.
class Listener {
 public:
  Listener();
  ~Listener();
  int descriptor = -1;
  int port = 0;
};

// A bare repository behind a real `git daemon` on loopback, its author's work tree, and our clone.
class Served {
 public:
  Served();
  ~Served();

  // Runs a shell script in the work tree, whose `origin` is the bare repository. Returns its output, trimmed.
  std::string shell(const std::string& script) const;
  // Commits one file in the work tree and pushes it to main.
  Id author_pushes(const std::string& path, const std::string& content) const;
  Id head(const std::string& branch) const;
  void set_hook(const std::string& name, const std::string& script) const;
  // A commit in the clone on top of `parent`.
  Id commit(const std::optional<Id>& parent, const PathChanges& changes);

  std::filesystem::path folder;
  Remote remote;
  Repository clone;

 private:
  pid_t daemon_ = 0;
};

}  // namespace stackvend::git::testing
