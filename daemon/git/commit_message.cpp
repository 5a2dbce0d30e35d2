#include "daemon/git/commit_message.hpp"

#include <sstream>

#include "daemon/support/printable.hpp"
#include "daemon/support/version.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

constexpr std::string_view kFoldersLead = "Written as ";
constexpr std::size_t kMostNamedInSubject = 3;
constexpr std::size_t kLongestSubject = 100;

struct Wording {
  EventType type;
  std::string_view name;
  std::string_view verb;
  std::string_view outcome;
};

constexpr std::array kWordings{
    Wording{EventType::Added, "Added", "Add", "added"},
    Wording{EventType::Changed, "Changed", "Change", "changed"},
    Wording{EventType::Rendered, "Rendered", "Update the children of", "rendered anew"},
    Wording{EventType::Advanced, "Advanced", "Advance the removal of", "further in their removal"},
    Wording{EventType::Removed, "Removed", "Remove", "removed"},
};

const Wording& wording(EventType type) { return *std::ranges::find(kWordings, type, &Wording::type); }

// A line break would let text forge a trailer.
std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

bool is_rollback(const CommitCause& cause) {
  return cause.previous && is_newer_than_ours(cause.previous->trailers.at(kVersionTrailer));
}

std::string subject(const std::vector<Event>& events, const CommitCause& cause) {
  if (events.empty() && !cause.repairs.empty()) return "Repair a foreign edit";
  if (events.empty() && is_rollback(cause)) return std::format("Roll back to stackvend {}", version());
  if (events.empty()) return cause.previous ? "Update the ledger" : "Start the ledger";
  const Event& first = events.front();
  const bool alike = std::ranges::all_of(events, [&](const Event& event) { return event.type == first.type; });
  const bool is_edit = first.type == EventType::Added || first.type == EventType::Changed;
  if (events.size() == 1 && is_edit)
    return one_line(std::format("{} {}", wording(first.type).verb, to_string(first.request)));
  std::vector<std::string> parts;
  if (!alike) {
    for (const Wording& each : kWordings)
      if (const auto count = std::ranges::count(events, each.type, &Event::type); count > 0)
        parts.push_back(std::format("{} {}", count, each.outcome));
    return "Requests: " + join(parts, ", ");
  }
  parts.reserve(events.size());
  for (const Event& event : events) parts.push_back(event.request.name);
  const std::string names = join_some(parts, kMostNamedInSubject);
  const bool same_step =
      std::ranges::all_of(events, [&](const Event& event) { return event.summary == first.summary; });
  if (is_edit || !same_step) return one_line(std::format("{} {}", wording(first.type).verb, names));
  return excerpt(one_line(names + ": " + first.summary.substr(0, first.summary.find(", as "))), 0, kLongestSubject);
}

std::string why(const CommitCause& cause) {
  std::vector<std::string> causes;
  if (!cause.previous || cause.previous->trailers.at(kSourceTrailer) != cause.source)
    causes.push_back("source commit " + cause.source.substr(0, 12));
  if (cause.previous && cause.previous->trailers.at(kVersionTrailer) != version())
    causes.push_back(std::format("the {} to stackvend {}", is_rollback(cause) ? "rollback" : "upgrade", version()));
  for (const std::string& id : cause.repairs) causes.push_back("foreign commit " + id.substr(0, 12));
  if (!cause.unverified.empty()) causes.push_back("unverified source commit " + cause.unverified.substr(0, 12));
  if (causes.empty()) return "the cluster, the clock or a setting; the source is the same";
  std::string text = causes.front();
  for (std::size_t i = 1; i < causes.size(); ++i) text += ", " + causes[i];
  return text;
}

std::string event_line(const Event& event) {
  return one_line(std::format("- {} {}: {}", wording(event.type).name, to_string(event.request), event.summary));
}

std::optional<store::OutputChange> parse_event(const std::string& line) {
  std::istringstream words(line);
  std::string bullet;
  store::OutputChange change;
  words >> bullet >> change.type >> change.request.kind >> std::ws;
  std::getline(words, change.request.namespace_, '/');
  std::getline(words, change.request.name, ':');
  if (!words || bullet != "-" || std::ranges::find(kWordings, change.type, &Wording::name) == kWordings.end())
    return std::nullopt;
  std::getline(words >> std::ws, change.summary);
  return change;
}

}  // namespace

std::string folders_line(const git::Repository& repository, const git::Id& tree) {
  std::string line(kFoldersLead);
  for (const std::string& name : kOurFolders) {
    const std::optional<git::TreeEntry> folder = repository.child(tree, name);
    line += std::format("{} {}{}", name, folder ? folder->id.substr(0, 16) : "none",
                        name == kOurFolders.back() ? ".\n" : ", ");
  }
  return line;
}

bool is_ours(const git::Repository& repository, const git::Commit& commit) {
  if (!commit.trailers.contains(kSourceTrailer) || !commit.trailers.contains(kVersionTrailer)) return false;
  const std::string& written_by = commit.trailers.at(kVersionTrailer);
  // A newer version is not ours to judge, and is overwritten only by a rollback.
  if (is_newer_than_ours(written_by)) return true;
  if (commit.message.find("\n" + std::string(kFoldersLead)) != std::string::npos)
    return commit.message.find("\n" + folders_line(repository, commit.tree)) != std::string::npos;
  // The first release named no folders. Git makes whoever reuses a commit its committer.
  return commit.committer == commit.author;
}

std::string compose_message(const std::vector<Event>& events, const CommitCause& cause, const std::string& folders) {
  std::string message = std::format("{}\n\nCaused by {}.\n{}\n", subject(events, cause), why(cause), folders);
  for (const Event& event : events) message += event_line(event) + "\n";
  if (!events.empty()) message += "\n";
  return message + std::format("{}: {}\n{}: {}\n", kSourceTrailer, cause.source, kVersionTrailer, version());
}

std::vector<store::OutputChange> parse_events(const std::string& message) {
  std::vector<store::OutputChange> changes;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);)
    if (auto change = parse_event(line)) changes.push_back(std::move(*change));
  return changes;
}

}  // namespace stackvend
