#include "store/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <format>

#include "store/failure.hpp"
#include "store/schema.hpp"

namespace stackvend::store {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with_errno(const fs::path& path, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  throw Failure(std::format("{}: cannot {}: {}", path.string(), action, cause));
}

// An empty file beside the copy, which only its owner can read. It is removed unless it is given its name.
class PartialFile {
 public:
  explicit PartialFile(const fs::path& copy) : path_(copy.string() + ".partial-XXXXXX") {
    descriptor_ = ::mkostemp(path_.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail_with_errno(copy, "write in its folder");
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    ::close(descriptor_);
    ::unlink(path_.c_str());
  }

  const std::string& path() const { return path_; }

  // Unlike rename, neither call replaces a file. Some file systems have only one of the two.
  void name(const fs::path& copy) const {
    if (::fsync(descriptor_) != 0) fail_with_errno(copy, "write it to disk");
    if (::renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, copy.c_str(), RENAME_NOREPLACE) != 0 &&
        ::link(path_.c_str(), copy.c_str()) != 0)
      fail_with_errno(copy, "create it");
    if (const int folder = ::open(copy.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
      ::fsync(folder);
      ::close(folder);
    }
  }

 private:
  std::string path_;
  int descriptor_ = -1;
};

void verify(const fs::path& file) {
  Database copy(file, /*writable=*/false);
  require_ours(copy);
  Statement check = copy.prepare("PRAGMA integrity_check(1)");
  if (const std::string verdict = check.next_row() ? check.text() : ""; verdict != "ok")
    copy.fail("the copy is damaged, so it was not kept: " + verdict);
}

}  // namespace

void back_up(const fs::path& file, const fs::path& copy) {
  const fs::path target = fs::absolute(copy);
  Database source(file, /*writable=*/false);
  require_ours(source);
  const PartialFile partial(target);
  try {
    source.prepare("VACUUM INTO ?").run(partial.path());
  } catch (const Failure& failure) {
    throw Failure(std::format("cannot copy to {}: {}", target.string(), failure.what()));
  }
  verify(partial.path());
  partial.name(target);
}

}  // namespace stackvend::store
