#include "daemon/cli/starter/starter.hpp"

#include <cerrno>
#include <cstdio>
#include <set>

#include "daemon/support/errors.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

// What lies where the file, or a directory above it, would go.
std::optional<fs::path> obstacle(const fs::path& root, const fs::path& relative) {
  fs::path at = root;
  for (const fs::path& part : relative) {
    at /= part;
    const fs::file_status status = fs::symlink_status(at);
    if (!fs::exists(status)) return std::nullopt;
    if (!fs::is_directory(status)) break;
  }
  return at.lexically_normal();
}

void write_files(const fs::path& root, const FileSet& files, const char* mode) {
  for (const auto& [relative, content] : files) {
    const fs::path path = root / relative;
    fs::create_directories(path.parent_path());
    std::FILE* file = std::fopen(path.c_str(), mode);
    const bool written = file != nullptr && std::fwrite(content.data(), 1, content.size(), file) == content.size();
    if (file == nullptr || std::fclose(file) != 0 || !written)
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace

void create_files(const fs::path& root, const FileSet& files) {
  if (fs::exists(root) && !fs::is_directory(root)) throw UsageError(root.string() + " is not a directory");
  std::set<std::string> taken;
  for (const auto& [relative, content] : files)
    if (const auto path = obstacle(root, relative)) taken.insert(path->string());
  if (!taken.empty())
    throw UsageError("nothing was written, since this would overwrite " + join_some({taken.begin(), taken.end()}) +
                     "; move what is there, or choose another directory");
  write_files(root, files, "wbx");
}

void replace_files(const fs::path& root, const FileSet& files) { write_files(root, files, "wb"); }

}  // namespace stackvend
