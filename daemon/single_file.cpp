#include "daemon/single_file.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace stackvend {

void forget_launcher() {
  constexpr std::string_view kDescriptor = "/proc/self/fd/";
  const char* given = std::getenv("LD_PRELOAD");
  std::string preload = given != nullptr ? given : "";
  if (!preload.starts_with(kDescriptor)) return;
  while (preload.starts_with(kDescriptor) && preload.find(':') != std::string::npos) {
    close(std::stoi(preload.substr(kDescriptor.size())));
    preload.erase(0, preload.find(':') + 1);
  }
  if (preload.empty()) {
    unsetenv("LD_PRELOAD");
  } else {
    setenv("LD_PRELOAD", preload.c_str(), 1);
  }
  prctl(PR_SET_NAME, "stackvend");  // the kernel named the process after a descriptor
}

}  // namespace stackvend
