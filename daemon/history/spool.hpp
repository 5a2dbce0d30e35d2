#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

namespace stackvend {

// Holds bytes for later: in memory while they are few, and beyond that in a file that has no name, so that it goes
// with the process. For any thread. Throws std::system_error.
class Spool {
 public:
  struct Extent {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  explicit Spool(std::filesystem::path directory, std::size_t most_in_memory = std::size_t{1} << 20U)
      : directory_(std::move(directory)), most_in_memory_(most_in_memory) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  Extent put(std::string_view bytes);
  std::string get(Extent extent) const;

 private:
  void flush();
  [[noreturn]] void fail(const char* action) const;

  std::filesystem::path directory_;
  std::size_t most_in_memory_;
  mutable std::mutex mutex_;
  int file_ = -1;
  std::size_t in_file_ = 0;
  std::string unwritten_;
};

}  // namespace stackvend
