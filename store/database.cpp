#include "store/database.hpp"

#include <sqlite3.h>

#include <format>

#include "store/failure.hpp"

namespace stackvend::store {
namespace {

constexpr int busy_timeout_ms = 10'000;

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Statement::Statement(Database& database, std::string_view sql) : database_(database) {
  sqlite3_stmt* raw = nullptr;
  const int code = sqlite3_prepare_v2(database.handle_.get(), sql.data(), static_cast<int>(sql.size()), &raw, nullptr);
  handle_.reset(raw);
  database_.check(code);
}

void Statement::reset() {
  sqlite3_reset(handle_.get());
  parameter_ = 0;
}

int Statement::changes() const { return sqlite3_changes(database_.handle_.get()); }

void Statement::bind_null() { database_.check(sqlite3_bind_null(handle_.get(), ++parameter_)); }

void Statement::bind_next(std::string_view value) {
  const char* bytes = value.empty() ? "" : value.data();  // a null pointer would bind NULL
  database_.check(sqlite3_bind_text64(handle_.get(), ++parameter_, bytes, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind_next(std::int64_t value) {
  database_.check(sqlite3_bind_int64(handle_.get(), ++parameter_, value));
}

void Statement::bind_next(const RequestId& value) {
  bind_next(value.namespace_);
  bind_next(value.kind);
  bind_next(value.name);
}

void Statement::bind_next(const std::optional<RequestId>& value) {
  if (value) return bind_next(*value);
  for (int column = 0; column < 3; ++column) bind_null();
}

bool Statement::next_row() {
  column_ = 0;
  const int code = sqlite3_step(handle_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_.check(code);
  return code == SQLITE_ROW;
}

std::string Statement::text() {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column_));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column_++));
  return bytes == nullptr ? std::string{} : std::string{bytes, size};
}

std::int64_t Statement::integer() { return sqlite3_column_int64(handle_.get(), column_++); }

bool Statement::skip_null() {
  if (sqlite3_column_type(handle_.get(), column_) != SQLITE_NULL) return false;
  ++column_;
  return true;
}

RequestId Statement::request_id() {
  RequestId id;
  id.namespace_ = text();
  id.kind = text();
  id.name = text();
  return id;
}

std::optional<RequestId> Statement::optional_request_id() {
  if (!skip_null()) return request_id();
  column_ += 2;
  return std::nullopt;
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

Database::Database(const std::filesystem::path& file, bool writable) : file_(file) {
  const int mode = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* raw = nullptr;
  // An absolute path, so that SQLite cannot take one that starts with "file:" for a URI.
  const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &raw, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(raw);
  check(code);
  check(sqlite3_busy_timeout(raw, busy_timeout_ms));
  execute("PRAGMA foreign_keys = ON");
}

void Database::execute(const std::string& script) {
  check(sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::integer(std::string_view sql) {
  Statement statement = prepare(sql);
  if (!statement.next_row()) fail(std::format("no answer to {}", sql));
  return statement.integer();
}

void Database::use_write_ahead_log() {
  {
    Statement mode = prepare("PRAGMA journal_mode = WAL");
    if (!mode.next_row() || mode.text() != "wal") fail("no write-ahead log is possible here; use a local disk");
  }
  // A power cut may lose the last transactions, which the next pass writes again, but cannot damage the file.
  execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16777216");
  // Someone who may not write to the folder can read only while the log's files exist.
  int keep = 1;
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_PERSIST_WAL, &keep));
}

void Database::roll_back() noexcept {
  if (sqlite3_get_autocommit(handle_.get()) == 0) sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::fail(std::string_view problem) const { throw Failure(std::format("{}: {}", file_.string(), problem)); }

void Database::check(int code) const {
  if (code == SQLITE_OK) return;
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) fail_as_damaged(sqlite3_errmsg(handle_.get()));
  fail(sqlite3_errmsg(handle_.get()));
}

void Database::fail_as_damaged(std::string_view problem) const {
  throw Damage(
      std::format("{}: {}. Restore it from a backup, or let `serve` or `reconcile` move it away and start a new one",
                  file_.string(), problem));
}

}  // namespace stackvend::store
