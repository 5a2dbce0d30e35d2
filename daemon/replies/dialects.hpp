#pragma once

#include <array>
#include <chrono>
#include <string>
#include <vector>

#include "daemon/support/settings.hpp"

namespace stackvend::replies {

// All in which the hosts' APIs differ. In a path, $0 is a pull request's number or its base, and $1 a comment's ID.
struct Dialect {
  const char* authorization;  // the header, up to the token
  std::vector<std::string> headers;
  const char* permissions;  // the least, in words
  bool names_repository_as_one_segment = false;
  const char* page_size;
  std::chrono::milliseconds between_writes{};

  const char* open_pulls;
  const char* head_ref;
  // JSON pointers into a pull request.
  struct {
    const char *number, *author, *url, *head, *branch, *base, *from_repository, *to_repository;
  } pull;

  const char* context_key;
  const char* branch_key;             // null where a status belongs to a commit alone
  std::array<const char*, 3> states;  // in the order of CommitStatus::State
  std::size_t longest_description;
  const char* status_author;

  const char* comments;
  const char* one_comment;
  const char* edit_method;
  const char* comment_author;
};

const Dialect& dialect_of(ForgeSettings::Product product);

}  // namespace stackvend::replies
