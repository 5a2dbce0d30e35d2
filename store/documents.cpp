#include "store/documents.hpp"

#include <ctime>
#include <format>
#include <utility>

#include "store/ladder_documents.hpp"
#include "store/names.hpp"

namespace stackvend::store {
namespace {

using Json = nlohmann::json;

// The key of a document's notes, which sorts after all others.
constexpr const char* kNotes = "~notes";

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json time_or_null(const std::optional<Time>& time) { return time ? Json(format_time(*time)) : Json(); }

Json id_json(const RequestId& id) { return {{"kind", id.kind}, {"namespace", id.namespace_}, {"name", id.name}}; }

Json ids_json(const std::vector<RequestId>& ids) {
  Json list = Json::array();
  for (const RequestId& id : ids) list.push_back(id_json(id));
  return list;
}

Json health_json(const StoredHealth& stored) {
  return {{"state", to_string(stored.health.state)},
          {"message", stored.health.message},
          {"since", time_or_null(stored.since)},
          {"lastOkAt", time_or_null(stored.health.last_ok_at)}};
}

Json change_json(const StageChange& change) {
  return {{"type", "Stage"},
          {"previousStage", change.previous_stage},
          {"stage", change.stage},
          {"evidence", change.evidence},
          {"leftBehind", change.left_behind}};
}

Json change_json(const Extension& extension) {
  return {{"type", "Extension"},
          {"extendedTo", extension.extended_to},
          {"recordedAt", extension.recorded_at},
          {"requestedBy", extension.requested_by},
          {"reason", extension.reason}};
}

// What the store adds to a request's document.
Json ages_json(const StoredRequest& request) {
  Json ages = {{"phaseSince", format_time(request.phase_since)}};
  if (request.stale_since) ages["staleSince"] = format_time(*request.stale_since);
  for (const auto& [name, member] : milestone_names<Milestone>) {
    const auto& [reached, since] = request.milestones.*member;
    ages["milestones"][name] = {{"reached", reached == Reached::Unknown ? Json() : Json(reached == Reached::Yes)},
                                {"since", time_or_null(since)}};
  }
  return ages;
}

// Appends the text of a JSON object up to where one more member can follow.
void append_unclosed(std::string& text, std::string_view object) {
  const std::string_view members = object.substr(0, object.rfind('}'));
  text += members;
  if (members.find('"') != std::string_view::npos) text += ',';
}

}  // namespace

// Joined as text: parsing the document would take far longer, and many times its size in memory.
std::string request_document(const StoredRequest& request) {
  if (request.rungs) return to_text(as_json(request));
  std::string text;
  const std::string_view document = request.row.document;
  const std::size_t notes = document.rfind(std::format(",\"{}\":", kNotes));
  if (notes == std::string_view::npos)
    append_unclosed(text, document);
  else
    text = document.substr(0, notes + 1);
  return text + to_text(ages_json(request)).substr(1);
}

void write_status_document(const Snapshot& snapshot, const Summary& summary, const RequestFilter& filter,
                           const std::function<void(std::string_view)>& write) {
  std::string start;
  append_unclosed(start, to_text(as_json(summary)));
  write(start + R"("requests":[)");
  std::string_view separator;
  snapshot.for_each_request({.requests = filter}, [&](const StoredRequest& request) {
    write(std::exchange(separator, ","));
    write(request_document(request));
  });
  write("]}");
}

Json as_json(const Summary& summary) {
  Json diagnostics = Json::array();
  for (const std::string& diagnostic : summary.diagnostics) diagnostics.push_back(Json::parse(diagnostic));
  Json health = {{"git", health_json(summary.git)}, {"cluster", health_json(summary.cluster)}};
  for (const auto& [channel, stored] : summary.channels) health[channel] = health_json(stored);
  Json json = {
      {"source", {{"branch", text_or_null(summary.source_branch)}, {"commit", text_or_null(summary.source_commit)}}},
      {"output", {{"branch", text_or_null(summary.output_branch)}, {"commit", text_or_null(summary.output_commit)}}},
      {"decidedAt", time_or_null(summary.decided_at)},
      {"holds", summary.holds},
      {"diagnostics", diagnostics},
      {"phases", summary.phases},
      {"health", health}};
  json.update(Json::parse(summary.pacing));
  return json;
}

Json as_json(const StoredRequest& request) {
  Json document = Json::parse(request.row.document);
  document.erase(kNotes);
  document.update(ages_json(request));
  if (request.rungs) add_looks(document.at("status"), *request.rungs);
  return document;
}

std::string document_of(Json status, Json notes) {
  if (!notes.empty()) status[kNotes] = std::move(notes);
  return to_text(status);
}

Json notes_of(const StoredRequest& request) { return Json::parse(request.row.document).value(kNotes, Json::object()); }

Json as_json(const StoredCommit& stored) {
  const SourceCommit& commit = stored.commit;
  Json json = {{"commit", commit.id},
               {"author", commit.author},
               {"subject", commit.subject},
               {"committedAt", format_time(commit.committed_at)},
               {"seenAt", format_time(stored.seen_at)},
               {"added", ids_json(commit.added)},
               {"changed", ids_json(commit.changed)},
               {"removed", ids_json(commit.removed)},
               {"policyChanged", commit.policy_changed},
               {"forced", commit.forced},
               {"dropped", stored.dropped},
               {"merger", text_or_null(commit.merger)},
               {"decided", stored.decided},
               {"outputCommit", text_or_null(stored.output_commit.value_or(""))}};
  if (!commit.signer.empty() || !commit.unverified.empty())
    json.update({{"signer", text_or_null(commit.signer)}, {"unverified", text_or_null(commit.unverified)}});
  return json;
}

Json as_json(const PullRequest& pull) {
  return {{"number", pull.number},   {"title", pull.title},
          {"author", pull.author},   {"url", pull.url},
          {"head", pull.head},       {"ok", pull.passes},
          {"summary", pull.summary}, {"plannedAt", format_time(pull.planned_at)}};
}

Json as_json(const StoredDrift& stored) {
  const Drift& drift = stored.drift;
  return {{"kind", to_string(drift.kind)},
          {"subject", drift.subject},
          {"detail", drift.detail},
          {"request", drift.request ? id_json(*drift.request) : Json()},
          {"openedAt", format_time(stored.opened_at)},
          {"closedAt", time_or_null(stored.closed_at)}};
}

Json as_json(const StoredDecommissionEvent& stored) {
  const DecommissionEvent& event = stored.event;
  Json json = {{"uid", event.uid},
               {"time", format_time(event.time)},
               {"outputCommit", event.output_commit},
               {"sourceCommit", event.source.commit},
               {"author", text_or_null(event.source.author)},
               {"authorEmail", text_or_null(event.source.email)},
               {"subject", text_or_null(event.source.subject)},
               {"merger", text_or_null(event.source.merger)},
               {"releasedIn", text_or_null(event.released_in)},
               {"releasedBy", text_or_null(event.released_by)},
               {"stackId", text_or_null(event.stack.id)},
               {"stackUrl", text_or_null(event.stack.url)},
               {"retentionClass", text_or_null(event.stack.retention_class)}};
  json.update(id_json(event.request));
  json.update(std::visit([](const auto& change) { return change_json(change); }, event.change));
  return json;
}

std::string to_text(const Json& document) { return document.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string credit_line(const std::string& author, const std::string& merger) {
  return merger.empty() ? author : author + ", merged by " + merger;
}

std::string format_time(Time time) { return std::format("{:%FT%TZ}", time); }

}  // namespace stackvend::store
