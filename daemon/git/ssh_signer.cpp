#include "daemon/git/ssh_signer.hpp"

#include <format>
#include <fstream>

#include "daemon/support/program.hpp"
#include "gitsync/remote.hpp"

namespace stackvend {

std::string sign_with_ssh(const std::string& text, const std::filesystem::path& key,
                          const std::filesystem::path& scratch_file, const std::stop_token& stop) {
  if (!(std::ofstream(scratch_file, std::ios::binary) << text << std::flush))
    throw git::Failure("cannot write " + scratch_file.string());
  const ProgramRun run = run_program({.command = {"ssh-keygen", "-q", "-Y", "sign", "-n", "git", "-f", key.string()},
                                      // A passphrase must fail at once, not wait for a terminal.
                                      .environment = {{"SSH_ASKPASS", "false"}, {"SSH_ASKPASS_REQUIRE", "force"}},
                                      .input = scratch_file,
                                      .keep_errors = true},
                                     stop);
  const std::size_t start = run.output.find("-----BEGIN SSH SIGNATURE-----");
  const std::string said = run.output.substr(0, run.output.find_last_not_of("\r\n") + 1);
  if (run.problem.empty() && start != std::string::npos) return said.substr(start);
  throw git::Failure(
      std::format("cannot sign the commit with {}: ssh-keygen {}. It needs OpenSSH 8.2 or later, and a private key "
                  "without a passphrase that others cannot read",
                  key.string(), said.empty() ? run.problem : "says: " + said.substr(said.rfind('\n') + 1)));
}

}  // namespace stackvend
