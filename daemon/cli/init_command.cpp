#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/starter/starter.hpp"

namespace stackvend {
namespace {

ExitCode run_init(const Arguments& arguments) {
  const std::string directory = arguments.operand.value_or("");
  if (directory.empty()) throw UsageError("name the directory to write to, as in: stackvend init grafana-requests");
  const FileSet files = starter_repository(render_settings(arguments));
  create_files(directory, files);
  std::cout << std::format(R"(Wrote {} files to {}. Next, in that directory:
  1. Put your organizations and regions in platform/, and your platform team in .github/CODEOWNERS.
  2. Set the repository variables STACKVEND_URL and STACKVEND_SHA256, as README.md describes.
  3. Start a request: stackvend new minimal NAME
  4. Check it: stackvend check
)",
                           files.size(), directory);
  return ExitCode::Done;
}

}  // namespace

Command init_command() {
  return {
      "init",
      "Write a starter requests repository",
      "DIR",
      render_flags(),
      run_init,
      {{"Start a repository", "grafana-requests"},
       {"With your own API group and namespace", ". --api-group platform.acme.example --default-namespace grafana"}}};
}

}  // namespace stackvend
