#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gitsync/repository.hpp"

namespace stackvend {

// One file of the ledger, with its content in two output commits.
struct RecordEdit {
  std::string path;
  std::optional<git::Id> before;
  std::optional<git::Id> after;
};

// The paths of the files under manifests/ and ledger/ that differ between two trees, in order.
std::vector<std::string> differing_files(const git::Repository& clone, const std::optional<git::Id>& before,
                                         const std::optional<git::Id>& after);

// The tree ledger/requests of an output commit.
std::optional<git::Id> ledger_requests(const git::Repository& clone, const std::optional<git::Id>& commit);

// The records that differ between two output commits, in the order of their paths. Only trees that differ are read.
std::vector<RecordEdit> record_edits(const git::Repository& clone, const std::optional<git::Id>& before,
                                     const std::optional<git::Id>& after);

}  // namespace stackvend
