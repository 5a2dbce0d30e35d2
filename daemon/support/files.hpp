#pragma once

#include <filesystem>
#include <string>

namespace stackvend {

// Throws std::system_error, whose text names the file.
std::string read_whole_file(const std::filesystem::path& file);

// The given directory, or a temporary one that goes with this object.
class Workspace {
 public:
  explicit Workspace(const std::string& name, const std::filesystem::path& given = {});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }

 private:
  bool temporary_;
  std::filesystem::path path_;
};

}  // namespace stackvend
