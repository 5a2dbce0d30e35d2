#include "daemon/progress.hpp"

#include <unistd.h>

#include <cstdio>
#include <format>

namespace stackvend {

void show_progress(std::size_t done, std::size_t total) {
  constexpr std::size_t kFewest = 500;
  constexpr std::size_t kStep = 100;
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal || total < kFewest || (done % kStep != 0 && done != total)) return;
  std::fputs(done == total ? "\r\033[K" : std::format("\rDeciding: {} of {}", done, total).c_str(), stderr);
}

}  // namespace stackvend
