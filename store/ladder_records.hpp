#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/records.hpp"

namespace stackvend::store {

inline constexpr const char* ladder_kind = "GrafanaStackLadder";

struct Rung {
  std::string name;
  std::string branch;
  std::optional<std::string> source_rung;  // where its content is promoted from

  bool operator==(const Rung&) const = default;
};

// What there is to look at, from a ladder's last accepted spec.
struct Ladder {
  RequestId id;
  std::string url;
  std::string path;
  std::vector<Rung> rungs;

  bool operator==(const Ladder&) const = default;
};

enum class RungDrift { Source, Unknown, InSync, Drifted };
enum class FileState { OnlyInSource, OnlyInRung, Different };

struct FileDifference {
  std::string path;  // from the ladder's path
  FileState state = FileState::Different;
  bool own_change = false;  // the rung's version did not come from its source
};

struct Difference {
  std::vector<FileDifference> files;  // the first few
  std::int64_t count = 0;
  std::optional<bool> own_change;  // of all files; empty if too many differ to tell
};

// What one look at the content repository found for a rung.
struct RungLook {
  Rung rung;
  std::optional<std::string> revision;
  std::optional<std::string> source_revision;
  RungDrift drift = RungDrift::Unknown;
  std::string reason;
  std::string message;
  std::optional<Difference> difference;  // when Drifted
};

struct StoredRung {
  Time observed_at;
  RungLook look;
  std::optional<Time> drifted_since;
};

struct StoredLadderEvent {
  std::int64_t sequence = 0;
  RequestId ladder;
  Time observed_at;
  std::optional<std::string> previous_revision;
  std::optional<std::string> previous_drift;  // empty in a rung's first event
  RungLook look;
};

}  // namespace stackvend::store
