#pragma once

#include <stdexcept>

namespace stackvend::store {

// The database cannot be opened, read or written. The text names the file.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The file is not a whole SQLite database any more.
class Damage : public Failure {
 public:
  using Failure::Failure;
};

}  // namespace stackvend::store
