#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/doctor/doctor.hpp"
#include "daemon/support/printable.hpp"
#include "daemon/support/process.hpp"
#include "render/base/json.hpp"

namespace stackvend {
namespace {

ExitCode run_doctor(const Arguments& arguments) {
  const std::stop_token stop = shutdown_token();
  const ServeSettings settings = prepare_serve(arguments);
  const bool json = arguments.text("output") == "json";
  bool ok = true;
  Json findings = Json::array();
  const auto report = [&](const doctor::Finding& finding) {
    if (stop.stop_requested()) throw std::runtime_error("stopped before the end");
    ok = ok && finding.ok;
    findings.push_back(
        {{"check", finding.check}, {"subject", finding.subject}, {"ok", finding.ok}, {"message", finding.message}});
    if (json) return;
    std::cout << printable(std::format("{:4}  {} {}: {}", finding.ok ? "ok" : "FAIL", finding.check, finding.subject,
                                       finding.message))
              << '\n'
              << std::flush;
  };
  doctor::examine(settings.sync, cluster_connection(arguments), report, stop);
  if (json)
    std::cout << Json{{"ok", ok}, {"findings", findings}}.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  return ok ? ExitCode::Done : ExitCode::Refused;
}

}  // namespace

Command doctor_command() {
  Flags flags = serve_flags();
  std::ranges::find(flags, "state", &Flag::name)->required = false;
  flags.push_back({"output", "FORMAT", "How the findings are written", "table", {"table", "json"}, 'o'});
  return {"doctor",
          "Try each connection and permission of serve, and change nothing",
          "",
          flags,
          run_doctor,
          {{"Before the first start",
            "--repo https://git.example.org/platform/grafana.git --git-token-file token --kubeconfig kubeconfig"},
           {"With the daemon's own settings", "--config daemon.yaml"}}};
}

}  // namespace stackvend
