#include <cstdlib>

#include "daemon/cli/command.hpp"
#include "daemon/support/process.hpp"
#include "gitsync/remote.hpp"

int main(int argc, char** argv) {
  stackvend::forget_launcher();
  stackvend::start_allocator();
  const int status = static_cast<int>(stackvend::run_command_line(argc, argv));
  if (stackvend::git::transfers_running()) std::_Exit(status);
  return status;
}
