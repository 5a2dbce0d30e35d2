#include "store/reader_pool.hpp"

namespace stackvend::store {
namespace {

constexpr std::size_t most_connections = 8;

}  // namespace

ReaderPool::ReaderPool(std::filesystem::path file) : file_(std::move(file)) { idle_.reserve(most_connections); }

std::shared_ptr<Database> ReaderPool::borrow() {
  std::shared_ptr<Database> database(take(), [this](Database* used) { give_back(used); });
  // BEGIN alone fixes no moment: the first read does.
  database->execute("BEGIN; PRAGMA schema_version");
  return database;
}

Database* ReaderPool::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty() && all_.size() < most_connections) {
    return all_.emplace_back(std::make_unique<Database>(file_, /*writable=*/false)).get();
  }
  returned_.wait(lock, [this] { return !idle_.empty(); });
  Database* database = idle_.back();
  idle_.pop_back();
  return database;
}

void ReaderPool::give_back(Database* database) noexcept {
  database->roll_back();
  const std::lock_guard lock(mutex_);
  idle_.push_back(database);
  returned_.notify_one();
}

}  // namespace stackvend::store
