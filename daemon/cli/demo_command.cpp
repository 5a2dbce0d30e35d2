#include "daemon/cli/shared_flags.hpp"
#include "daemon/demo/demo.hpp"
#include "daemon/serve/serve.hpp"
#include "daemon/support/process.hpp"

namespace stackvend {
namespace {

ExitCode start_demo(const Arguments& arguments) {
  shutdown_token();  // from here on, a signal lets the demo clean up
  return static_cast<ExitCode>(run_demo({.listen = arguments.text("listen"), .directory = arguments.text("dir")}));
}

}  // namespace

Command demo_command() {
  const Flags flags{listen_flag(),
                    {"dir", "DIR", "Keep the repository and the state here, not in a temporary directory"}};
  return {"demo",
          "Run on a local repository and a simulated cluster",
          "",
          flags,
          start_demo,
          {{"Try it at http://127.0.0.1:8080", ""},
           {"Keep the repository, to push your own changes to it", "--dir demo --listen 127.0.0.1:9000"}}};
}

}  // namespace stackvend
