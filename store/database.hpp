#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/records.hpp"

struct sqlite3;
struct sqlite3_stmt;

// SQLite's handles, owned. Private to store/.
namespace stackvend::store {

class Database;

class Statement {
 public:
  Statement(Database& database, std::string_view sql);

  // Starts over with these values, in the order of the placeholders. A RequestId fills three: namespace, kind, name.
  template <class... Values>
  Statement& bind(const Values&... values) {
    reset();
    (bind_next(values), ...);
    return *this;
  }

  // Returns how many rows it changed.
  template <class... Values>
  int run(const Values&... values) {
    bind(values...).next_row();
    return changes();
  }

  bool next_row();

  // Each reads the row's next column.
  std::string text();
  std::int64_t integer();
  bool flag() { return integer() != 0; }
  Time time() { return Time{std::chrono::seconds{integer()}}; }
  std::optional<std::string> optional_text() { return skip_null() ? std::nullopt : std::optional{text()}; }
  std::optional<Time> optional_time() { return skip_null() ? std::nullopt : std::optional{time()}; }
  // These read three: namespace, kind, name.
  RequestId request_id();
  std::optional<RequestId> optional_request_id();

 private:
  void reset();
  int changes() const;
  bool skip_null();
  void bind_null();
  void bind_next(std::string_view value);
  void bind_next(std::int64_t value);
  void bind_next(Time value) { bind_next(value.time_since_epoch().count()); }
  void bind_next(const RequestId& value);
  void bind_next(const std::optional<RequestId>& value);
  template <class Value>
  void bind_next(const std::optional<Value>& value) {
    value ? bind_next(*value) : bind_null();
  }

  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };
  Database& database_;
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
  int parameter_ = 0;
  int column_ = 0;
};

// One connection, for one thread at a time.
class Database {
 public:
  Database(const std::filesystem::path& file, bool writable);

  void execute(const std::string& script);
  Statement prepare(std::string_view sql) { return {*this, sql}; }
  // The first column of the first row, which must exist.
  std::int64_t integer(std::string_view sql);
  void use_write_ahead_log();
  // Ends any open transaction and undoes its writes.
  void roll_back() noexcept;

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_as_damaged(std::string_view problem) const;

 private:
  friend class Statement;
  void check(int code) const;

  struct Close {
    void operator()(sqlite3* connection) const;
  };
  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> handle_;
};

// A write transaction that is undone unless it is committed.
class Transaction {
 public:
  explicit Transaction(Database& database) : database_(database) { database_.execute("BEGIN IMMEDIATE"); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { database_.roll_back(); }

  void commit() { database_.execute("COMMIT"); }

 private:
  Database& database_;
};

}  // namespace stackvend::store
