#include "daemon/support/files.hpp"

#include <array>
#include <cerrno>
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

}  // namespace stackvend
