#include "daemon/sync/state_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/support/errors.hpp"

namespace stackvend {

StateDirectory::StateDirectory(const std::filesystem::path& path) : path_(std::filesystem::absolute(path)) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (!error) lock_ = ::open((path_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (lock_ < 0)
    throw std::system_error(error ? error : std::error_code(errno, std::generic_category()),
                            "cannot use the state directory " + path_.string());
  if (::flock(lock_, LOCK_EX | LOCK_NB) == 0) return;
  const int cause = errno;
  ::close(lock_);
  if (cause != EWOULDBLOCK) throw std::system_error(cause, std::generic_category(), "cannot lock " + path_.string());
  throw UsageError("another stackvend is using " + path_.string() + "; give each its own --state");
}

StateDirectory::~StateDirectory() { ::close(lock_); }

bool StateDirectory::intact() const {
  struct stat held{};
  struct stat named{};
  return ::fstat(lock_, &held) == 0 && ::stat((path_ / "lock").c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace stackvend
