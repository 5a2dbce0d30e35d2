#pragma once

#include <filesystem>

namespace stackvend {

// Makes the state directory and keeps other writers out of it. The kernel lets go when the process ends.
class StateDirectory {
 public:
  // Throws UsageError if another process holds it.
  explicit StateDirectory(const std::filesystem::path& path);
  StateDirectory(const StateDirectory&) = delete;
  StateDirectory& operator=(const StateDirectory&) = delete;
  ~StateDirectory();

  const std::filesystem::path& path() const { return path_; }
  // False once the directory has been deleted or replaced.
  bool intact() const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace stackvend
