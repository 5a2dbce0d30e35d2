#include "store/ladder_documents.hpp"

#include <algorithm>

#include "store/documents.hpp"
#include "store/names.hpp"

namespace stackvend::store {
namespace {

using Json = nlohmann::json;

constexpr const char* revision_source = "branch";

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json look_json(const StoredRung& stored) {
  const RungLook& look = stored.look;
  Json json = {{"drift", to_string(look.drift)},
               {"reason", look.reason},
               {"message", look.message},
               {"observedAt", format_time(stored.observed_at)}};
  if (look.revision) json.update({{"observedRevision", *look.revision}, {"revisionSource", revision_source}});
  if (look.difference) json.update(as_json(*look.difference));
  if (stored.drifted_since) json["driftedSince"] = format_time(*stored.drifted_since);
  return json;
}

}  // namespace

std::optional<Ladder> ladder_in(const RequestRow& row) {
  if (row.id.kind != ladder_kind || row.phase == "Removed") return std::nullopt;
  const Json document = Json::parse(row.document);
  if (!document.contains("/status/rungs"_json_pointer)) return std::nullopt;
  const Json& status = document.at("status");
  Ladder ladder{.id = row.id, .url = status.at("repository").at("url"), .path = status.at("repository").at("path")};
  for (const Json& rung : status.at("rungs")) {
    ladder.rungs.push_back({.name = rung.at("name"), .branch = rung.at("branch")});
    if (rung.contains("sourceRung")) ladder.rungs.back().source_rung = rung.at("sourceRung").get<std::string>();
  }
  return ladder;
}

void add_looks(Json& status, std::span<const StoredRung> looks) {
  status["note"] = "Drift compares branches. Equal content in Git does not prove that Grafana has synced it.";
  for (Json& rung : status.at("rungs")) {
    const auto found = std::ranges::find(looks, rung.at("name").get<std::string>(),
                                         [](const StoredRung& stored) { return stored.look.rung.name; });
    if (found != looks.end())
      rung.update(look_json(*found));
    else
      rung.update({{"reason", "NotReadYet"}, {"message", "Its branch has not been read yet."}});
  }
}

Json as_json(const Difference& difference) {
  Json files = Json::array();
  for (const FileDifference& file : difference.files)
    files.push_back({{"path", file.path}, {"state", to_string(file.state)}, {"ownChange", file.own_change}});
  return {{"files", files}, {"fileCount", difference.count}, {"holdsOwnChange", or_null(difference.own_change)}};
}

Difference difference_in(const Json& document) {
  Difference difference{.count = document.at("fileCount")};
  for (const Json& file : document.at("files"))
    difference.files.push_back({.path = file.at("path"),
                                .state = file_state_named(file.at("state").get<std::string>()),
                                .own_change = file.at("ownChange")});
  if (const Json& own = document.at("holdsOwnChange"); !own.is_null()) difference.own_change = own.get<bool>();
  return difference;
}

Json as_json(const StoredLadderEvent& event) {
  const RungLook& look = event.look;
  Json json = {{"kind", event.ladder.kind},
               {"namespace", event.ladder.namespace_},
               {"name", event.ladder.name},
               {"time", format_time(event.observed_at)},
               {"rung", look.rung.name},
               {"branch", look.rung.branch},
               {"revision", or_null(look.revision)},
               {"revisionSource", revision_source},
               {"previousRevision", or_null(event.previous_revision)},
               {"sourceRung", or_null(look.rung.source_rung)},
               {"sourceRevision", or_null(look.source_revision)},
               {"drift", to_string(look.drift)},
               {"previousDrift", or_null(event.previous_drift)},
               {"reason", look.reason},
               {"message", look.message}};
  if (look.difference) json.update(as_json(*look.difference));
  return json;
}

}  // namespace stackvend::store
