#pragma once

#include <stdexcept>

namespace stackvend::store {

// The database cannot be opened, read or written. The text names the file.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stackvend::store
