#include "daemon/git/verifier.hpp"

#include <format>
#include <fstream>

#include "daemon/support/files.hpp"
#include "daemon/support/printable.hpp"
#include "daemon/support/program.hpp"
#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/model/status.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAcceptTrailer = "Stackvend-Accept";

void write_scratch(const fs::path& file, const std::string& content) {
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush))
    throw std::runtime_error("cannot write " + file.string());
}

// Binary OpenPGP keys stay as they are.
std::string keys_in(const fs::path& file) {
  if (file.empty()) return "";
  const std::string bytes = read_whole_file(file), text = as_plain_text(bytes);
  return matches(text, "BEGIN PGP|ssh-|ecdsa-") && !bytes.starts_with("SSHKRL") ? text + "\n" : bytes;
}

Program gpg(const fs::path& scratch, const std::vector<std::string>& arguments) {
  Program program{{"gpg", "--homedir", scratch / "gpg", "--batch", "--no-autostart", "--no-options", "--trust-model",
                   "always", "--status-fd", "1"}};
  program.command.insert(program.command.end(), arguments.begin(), arguments.end());
  return program;
}

// Throws unless the program has given an answer, whichever.
ProgramRun ask(const Program& program, const std::stop_token& stop) {
  ProgramRun run = run_program(program, stop);
  if (!run.problem.empty() && !run.problem.starts_with("failed"))
    throw std::runtime_error(program.command.front() + " " + run.problem);
  return run;
}

// The start of an ID; empty if the commit vouches for none.
std::string accepted_by(const git::Commit& commit) {
  for (const auto& [key, value] : commit.trailers)
    if (lower_case(key) == lower_case(kAcceptTrailer) && matches(value, "^[0-9a-fA-F]{7,40}$"))
      return lower_case(value);
  return "";
}

Diagnostic unverified(const git::Id& commit, const std::string& problem) {
  return {.code = kUnverifiedCommit,
          .message = std::format("the commit {} {}", commit.substr(0, 12), problem),
          .remedy = std::format("Review it and all before it, then push a signed commit with the trailer {}: {}",
                                kAcceptTrailer, commit)};
}

}  // namespace

void Verifier::load_keys() {
  const std::string ssh = keys_in(signers_.ssh), revoked = keys_in(signers_.revoked_ssh),
                    openpgp = keys_in(signers_.openpgp);
  const std::string all = sha256_hex(ssh) + sha256_hex(revoked) + sha256_hex(openpgp);
  if (all == keys_ && fs::exists(scratch_ / "gpg")) return;
  keys_.clear();
  verified_.clear();
  fs::remove_all(scratch_);
  fs::create_directories(scratch_ / "gpg");
  fs::permissions(scratch_ / "gpg", fs::perms::owner_all);
  write_scratch(scratch_ / "allowed", ssh);
  write_scratch(scratch_ / "revoked", revoked);
  write_scratch(scratch_ / "trusted", openpgp);
  if (!signers_.openpgp.empty() &&
      ask(gpg(scratch_, {"--import", scratch_ / "trusted"}), stop_).output.find("IMPORT_OK") == std::string::npos)
    throw std::runtime_error(signers_.openpgp.string() +
                             " holds no OpenPGP public key; write it with gpg --export --armor");
  keys_ = all;
}

Verification Verifier::verify_ssh() const {
  if (signers_.ssh.empty()) return {.problem = "has an SSH signature, and there is no --allowed-signers-file"};
  const std::string allowed = scratch_ / "allowed", signature = scratch_ / "signature";
  const ProgramRun found = ask({{"ssh-keygen", "-Y", "find-principals", "-f", allowed, "-s", signature}}, stop_);
  if (!found.problem.empty())
    return {.problem = "is signed by a key that the allowed signers lack, or that has expired"};
  for (const std::string& principal : split(found.output, '\n')) {
    Program check{
        .command = {"ssh-keygen", "-Y", "verify", "-n", "git", "-f", allowed, "-I", principal, "-s", signature},
        .input = scratch_ / "text"};
    if (!signers_.revoked_ssh.empty()) check.command.insert(check.command.end(), {"-r", scratch_ / "revoked"});
    if (!principal.empty() && ask(check, stop_).problem.empty()) return {printable(principal)};
  }
  return {.problem = "has a signature that is wrong, or by a key that is revoked"};
}

// gpg exits with 0 for a key that has expired, so only its status lines tell.
Verification Verifier::verify_openpgp() const {
  if (signers_.openpgp.empty()) return {.problem = "has an OpenPGP signature, and there is no --trusted-keys-file"};
  const ProgramRun run = ask(gpg(scratch_, {"--verify", scratch_ / "signature", scratch_ / "text"}), stop_);
  std::multimap<std::string, std::string> said;
  for (const std::string& line : split(run.output, '\n'))
    if (const std::vector<std::string> words = split(line, ' '); words.size() > 2)
      said.emplace(words[1], join({words.begin() + 3, words.end()}, " "));
  if (said.contains("REVKEYSIG")) return {.problem = "is signed by a key that is revoked"};
  if (said.contains("EXPKEYSIG") || said.contains("EXPSIG")) return {.problem = "is signed by a key that has expired"};
  if (said.contains("NO_PUBKEY")) return {.problem = "is signed by a key that the trusted keys lack"};
  if (!run.problem.empty() || said.count("GOODSIG") != 1 || said.count("VALIDSIG") != 1)
    return {.problem = "has a signature that is wrong"};
  return {printable(said.find("GOODSIG")->second)};
}

Verification Verifier::verify(const git::Repository& clone, const git::Id& commit) {
  const std::optional<git::SignedText> signed_text = clone.signature(commit);
  if (!signed_text) return {.problem = "is not signed"};
  try {
    load_keys();
    if (const auto known = verified_.find(commit); known != verified_.end()) return {known->second};
    write_scratch(scratch_ / "signature", signed_text->signature + "\n");
    write_scratch(scratch_ / "text", signed_text->text);
    Verification verdict =
        signed_text->signature.starts_with("-----BEGIN SSH SIGNATURE") ? verify_ssh() : verify_openpgp();
    if (verdict.problem.empty()) verified_.emplace(commit, verdict.signer);
    return verdict;
  } catch (const std::runtime_error& failure) {
    // That holds the output like any other doubt, so that a missing file or program stops no disarming.
    leave_if_stopped(stop_);
    return {.problem = std::string("cannot be verified, as ") + failure.what()};
  }
}

std::optional<Diagnostic> Verifier::distrust(const git::Repository& clone, const git::Id& head,
                                             const std::optional<git::Id>& published) {
  if (!signers_.any() || head == published) return std::nullopt;
  const bool has_published = published && clone.has_commit(*published);
  // Its signature says nothing of going back to it, which could bring back an authorization or a leaver.
  if (has_published && clone.contains(*published, head))
    return unverified(head, "is older than the published one, and nobody has signed for going back to it");
  std::optional<Diagnostic> found;
  std::vector<std::string> accepted;
  clone.walk(head, [&](const git::Commit& commit) {
    const auto names_it = [&](const std::string& start) { return commit.id.starts_with(start); };
    if (std::ranges::any_of(accepted, names_it) || (has_published && clone.contains(*published, commit.id)))
      return false;
    if (const Verification verdict = verify(clone, commit.id); !verdict.problem.empty())
      found = unverified(commit.id, verdict.problem);
    else if (std::string start = accepted_by(commit); !start.empty())
      accepted.push_back(std::move(start));
    return !found && published.has_value();
  });
  return found;
}

}  // namespace stackvend
