#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "daemon/support/settings.hpp"
#include "gitsync/repository.hpp"
#include "render/base/diagnostic.hpp"

namespace stackvend {

// One of the two is empty.
struct Verification {
  std::string signer;
  std::string problem;  // continues "the commit ..."
};

// Checks commits' signatures as Git does, with ssh-keygen and gpg. A key counts if it is valid now, since whoever
// holds an expired one can also date a commit. For one thread.
class Verifier {
 public:
  // It overwrites the folder `scratch`.
  Verifier(Signers signers, std::filesystem::path scratch, std::stop_token stop)
      : signers_(std::move(signers)), scratch_(std::move(scratch)), stop_(std::move(stop)) {}

  Verification verify(const git::Repository& clone, const git::Id& commit);

  // Why the source at `head` may not be trusted, if there is a reason. `published` is the source of the last output.
  std::optional<Diagnostic> distrust(const git::Repository& clone, const git::Id& head,
                                     const std::optional<git::Id>& published);

 private:
  void load_keys();
  Verification verify_ssh() const;
  Verification verify_openpgp() const;

  Signers signers_;
  std::filesystem::path scratch_;
  std::stop_token stop_;
  std::string keys_;                         // as last loaded
  std::map<git::Id, std::string> verified_;  // under those keys, with the signer
};

}  // namespace stackvend
