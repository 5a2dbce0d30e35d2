#include <cstdlib>

#include "daemon/allocator.hpp"
#include "daemon/commands/command_line.hpp"
#include "daemon/single_file.hpp"
#include "gitsync/remote.hpp"

int main(int argc, char** argv) {
  stackvend::forget_launcher();
  stackvend::start_allocator();
  const int status = static_cast<int>(stackvend::run_command_line(argc, argv));
  if (stackvend::git::transfers_running()) std::_Exit(status);
  return status;
}
