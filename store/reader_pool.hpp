#pragma once

#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "store/database.hpp"

namespace stackvend::store {

// Read-only connections, opened on demand and reused. A crowd of readers waits for one rather than use up the
// process's file descriptors.
class ReaderPool {
 public:
  explicit ReaderPool(std::filesystem::path file);

  // A connection inside a read transaction. Releasing the pointer ends that and gives the connection back.
  std::shared_ptr<Database> borrow();

 private:
  Database* take();
  void give_back(Database* database) noexcept;

  std::filesystem::path file_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Database>> all_;
  std::vector<Database*> idle_;
};

}  // namespace stackvend::store
