#include <absl/strings/escaping.h>
#include <format>

#include "daemon/cluster/credentials.hpp"
#include "daemon/support/program.hpp"
#include "render/base/json.hpp"

namespace stackvend::cluster {
namespace {

std::string exec_info(const Connection& connection) {
  Json spec = {{"interactive", false}};
  if (connection.plugin->wants_cluster_info) {
    spec["cluster"] = {{"server", connection.server},
                       {"certificate-authority-data", absl::Base64Escape(connection.authority.read().value_or(""))},
                       {"insecure-skip-tls-verify", !connection.verify}};
  }
  return Json{{"apiVersion", connection.plugin->api_version}, {"kind", "ExecCredential"}, {"spec", spec}}.dump();
}

Credential failure(const ExecPlugin& plugin, std::string_view what) {
  return {.problem = std::format("the credential plugin {} {}", plugin.command, what)};
}

Credential decode(const ExecPlugin& plugin, const std::string& output) {
  const Json answer = Json::parse(output, nullptr, false);
  Credential credential{.token = text_at(answer, "/status/token"),
                        .certificate = text_at(answer, "/status/clientCertificateData"),
                        .key = text_at(answer, "/status/clientKeyData"),
                        .expires = parse_time(text_at(answer, "/status/expirationTimestamp"))};
  if (text_at(answer, "/kind") != "ExecCredential" || (credential.token.empty() && credential.certificate.empty()))
    return failure(plugin, "printed no ExecCredential with a token or a certificate");
  return credential;
}

}  // namespace

Credential run_plugin(const Connection& connection, const std::stop_token& stop) {
  const ExecPlugin& plugin = *connection.plugin;
  Program program{{plugin.command}, plugin.environment};
  program.command.insert(program.command.end(), plugin.arguments.begin(), plugin.arguments.end());
  program.environment["KUBERNETES_EXEC_INFO"] = exec_info(connection);
  const ProgramRun run = run_program(program, stop);
  return run.problem.empty() ? decode(plugin, run.output) : failure(plugin, run.problem);
}

}  // namespace stackvend::cluster
