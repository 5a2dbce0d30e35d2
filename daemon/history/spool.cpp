#include "daemon/history/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <format>
#include <system_error>

namespace stackvend {

Spool::~Spool() {
  if (file_ >= 0) ::close(file_);
}

Spool::Extent Spool::put(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  const Extent extent{in_file_ + unwritten_.size(), bytes.size()};
  unwritten_ += bytes;
  if (unwritten_.size() > most_in_memory_) flush();
  return extent;
}

std::string Spool::get(Extent extent) const {
  const std::lock_guard lock(mutex_);
  if (extent.offset >= in_file_) return unwritten_.substr(extent.offset - in_file_, extent.size);
  std::string bytes(extent.size, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    errno = EIO;  // for a file that ends early
    const ssize_t count = ::pread(file_, &bytes[done], bytes.size() - done, static_cast<off_t>(extent.offset + done));
    if (count <= 0) fail("read");
    done += count;
  }
  return bytes;
}

void Spool::flush() {
  if (file_ < 0) {
    // One fixed name, so that what a kill leaves between these two calls does not pile up.
    const std::filesystem::path path = directory_ / "spool";
    file_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file_ < 0 || ::unlink(path.c_str()) != 0) fail("create");
  }
  for (std::size_t done = 0; done < unwritten_.size();) {
    const ssize_t count =
        ::pwrite(file_, &unwritten_[done], unwritten_.size() - done, static_cast<off_t>(in_file_ + done));
    if (count < 0) fail("write");
    done += count;
  }
  in_file_ += unwritten_.size();
  unwritten_.clear();
}

void Spool::fail(const char* action) const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          std::format("cannot {} a temporary file in {}", action, directory_.string()));
}

}  // namespace stackvend
