#include "gitsync/net/files.hpp"

#include <fstream>
#include <sstream>

#include "render/input/yaml/text_forms.hpp"

namespace stackvend::net {

std::optional<std::string> read_text(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::ifstream stream(file, std::ios::binary);
  if (!stream || std::filesystem::is_directory(file, ignored)) return std::nullopt;
  std::ostringstream content;
  content << stream.rdbuf();
  return as_plain_text(content.view());
}

Reread rereading(const std::filesystem::path& file) {
  Reread read = [file] {
    std::optional<std::string> text = read_text(file);
    if (!text) throw std::runtime_error(file.string() + " cannot be read");
    text->erase(text->find_last_not_of(" \t\r\n") + 1);
    if (text->empty()) throw std::runtime_error(file.string() + " is empty");
    return *text;
  };
  std::string first = read();
  if (std::filesystem::is_regular_file(file)) return read;
  return [first = std::move(first)] { return first; };
}

}  // namespace stackvend::net
