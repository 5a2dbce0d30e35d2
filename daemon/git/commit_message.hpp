#pragma once

#include <string>
#include <vector>

#include "gitsync/repository.hpp"
#include "render/engine/pass.hpp"
#include "store/records.hpp"

namespace stackvend {

inline constexpr const char* kSourceTrailer = "Stackvend-Source";
inline constexpr const char* kVersionTrailer = "Stackvend-Version";

inline const std::vector<std::string> kOurFolders{"ledger", "manifests"};

// The line of a message that names our two folders as they are in `tree`.
std::string folders_line(const git::Repository& repository, const git::Id& tree);

// Whether some stackvend wrote this commit's two folders as they stand. `git commit --amend` and -C keep the trailers.
bool is_ours(const git::Repository& repository, const git::Commit& commit);

struct CommitCause {
  git::Id source;
  std::optional<git::Commit> previous;  // our last commit
  std::vector<std::string> repairs;     // the foreign commits that this one undoes
  git::Id unverified;                   // the head of the source, if that may only disarm
};

std::string compose_message(const std::vector<Event>& events, const CommitCause& cause, const std::string& folders);

// The events that compose_message wrote. History is read from the branch, so it survives the database.
std::vector<store::OutputChange> parse_events(const std::string& message);

}  // namespace stackvend
