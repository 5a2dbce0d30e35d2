#include "daemon/support/files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace stackvend {

std::string read_whole_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string content;
  std::array<char, 16384> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) content.append(block.data(), stream.gcount());
  if (!stream.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  return content;
}

Workspace::Workspace(const std::string& name, const std::filesystem::path& given) : temporary_(given.empty()) {
  std::string path = temporary_ ? std::filesystem::temp_directory_path() / (name + "-XXXXXX") : given;
  if (temporary_ && mkdtemp(path.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + path);
  std::filesystem::create_directories(path);
  path_ = std::filesystem::canonical(path);
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (temporary_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace stackvend
