#pragma once

#include <array>
#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/replies/endpoint.hpp"
#include "daemon/support/settings.hpp"
#include "store/reply_records.hpp"

namespace stackvend::replies {

struct OpenPull {
  std::int64_t number = 0;
  std::string title;
  std::string author;
  std::string url;
  std::string head;
  std::string branch;  // empty for one from a fork
  std::string ref;     // where the host keeps its head
};

struct CommitStatus {
  enum class State { Pending, Success, Failure };

  std::string commit;
  std::string branch;  // that it belongs to, if that is in this repository
  std::string context;
  State state = State::Pending;
  std::string description;
  std::string link;
};

// Each pull request has one, which is known by its first line.
struct Comment {
  std::int64_t pull = 0;
  std::string text;
};

// As they wait in the outbox.
store::Message message_of(const CommitStatus& status);
store::Message message_of(const Comment& comment);

// What shards add to each name, so that they do not overwrite each other.
std::string shard_suffix(const SyncSettings& settings);

struct Dialect;

// The API of a Git host. For any thread; its methods throw Refusal.
class Forge {
 public:
  explicit Forge(ForgeSettings settings);

  std::vector<OpenPull> open_pulls(const std::string& base, const std::stop_token& stop);
  // `self` is the ID of the user whose token this is, or empty. It is learnt on the way.
  void send(const store::Message& message, std::string& self, const std::stop_token& stop);

 private:
  Answer call(const std::string& method, const std::string& path, const Json& body, const std::stop_token& stop);
  std::vector<Json> list(const std::string& path, const std::stop_token& stop);
  void set_status(const CommitStatus& status, std::string& self, const std::stop_token& stop);
  void put_comment(const Comment& comment, std::string& self, const std::stop_token& stop);

  ForgeSettings settings_;
  const Dialect& dialect_;
  std::string repository_path_;
  Endpoint endpoint_;
};

}  // namespace stackvend::replies
