#pragma once

#include <filesystem>
#include <string>

namespace stackvend {

struct DemoOptions {
  std::string listen = "127.0.0.1:8080";
  // Holds the repository and the state, and is reused if it has them. Empty: a temporary one, removed at exit.
  std::filesystem::path directory;
};

// Runs the daemon on a local repository and a simulated cluster until it is told to stop. Returns the exit status.
int run_demo(const DemoOptions& options);

}  // namespace stackvend
