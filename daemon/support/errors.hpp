#pragma once

#include <stdexcept>

namespace stackvend {

enum class ExitCode {
  Done = 0,     // waiting on a gate included
  Refused = 1,  // done, but some input was refused or a removal held
  Usage = 2,    // wrong usage or settings
  Failed = 3,   // Git, the cluster or the store failed
};

// Trying again will not help: exit status 2. Any other exception that reaches `main` is exit status 3.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stackvend
