#include <format>

#include "store/documents.hpp"
#include "store/names.hpp"
#include "web/pages/pages.hpp"

namespace stackvend::web::pages {
namespace {

constexpr std::int64_t kMostEntries = 50;

Json entry_view(const std::string& tone, const std::string& title, const std::string& text,
                const std::string& author = "", const Json& commit = {}) {
  return {{"tone", tone}, {"title", title}, {"text", text}, {"author", author}, {"commit", commit}};
}

struct EntryView {
  const Scene& scene;

  Json operator()(const store::SourceEdit& edit) const {
    return entry_view("idle", "Request " + edit.change, edit.subject, store::credit_line(edit.author, edit.merger),
                      scene.source_commit_view(edit.commit));
  }
  Json operator()(const store::Publication& published) const {
    return entry_view("idle", "Published", published.change.summary, "",
                      scene.output_commit_view(published.output_commit));
  }
  Json operator()(const store::PhaseChange& change) const {
    return entry_view(badge_view(change.phase).at("tone"), change.phase, change.message);
  }
  Json operator()(const store::DriftChange& change) const {
    return entry_view(change.opened ? "warn" : "good",
                      std::format("Drift {}: {}", change.opened ? "opened" : "closed", to_string(change.drift.kind)),
                      change.drift.subject + (change.opened ? ": " + change.drift.detail : ""));
  }
  Json operator()(const store::DecommissionEvent& event) const {
    const Json commit = scene.source_commit_view(event.source.commit);
    const std::string author = store::credit_line(event.source.author, event.source.merger);
    const std::string release = event.released_in.empty() ? "" : " Held, and released by " + event.released_by + ".";
    if (const auto* change = std::get_if<store::StageChange>(&event.change))
      return entry_view("warn", "Stage " + change->stage, change->evidence + release, author, commit);
    const auto& extension = std::get<store::Extension>(event.change);
    return entry_view("idle", "Extended to " + extension.extended_to,
                      std::format("{} (declared requester: {})", extension.reason, extension.requested_by), author,
                      commit);
  }
};

}  // namespace

Json timeline_view(const Scene& scene, const store::RequestId& id) {
  std::vector<store::TimelineEntry> entries = scene.snapshot.timeline(id, kMostEntries + 1);
  const bool more = std::ssize(entries) > kMostEntries;
  if (more) entries.pop_back();
  const auto view = [&](const store::TimelineEntry& entry) {
    Json json = std::visit(EntryView{scene}, entry.what);
    json["time"] = scene.time_view(entry.time);
    return json;
  };
  return {{"entries", view_each(entries, view)}, {"more", more}};
}

}  // namespace stackvend::web::pages
