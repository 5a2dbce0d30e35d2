#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace stackvend {

struct Program {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  // beside ours
  std::filesystem::path input = "/dev/null";
  bool keep_errors = false;  // in the output; off where they could hold a credential
};

struct ProgramRun {
  std::string output;
  std::string problem;  // continues a sentence that names the program; empty when it ended with status 0
};

// Gives it 30 seconds and 1 MiB of output.
ProgramRun run_program(const Program& program, const std::stop_token& stop);

}  // namespace stackvend
