#include "daemon/history/decommission_history.hpp"

#include <algorithm>

#include "daemon/git/commit_message.hpp"
#include "daemon/git/record_edits.hpp"
#include "daemon/git/trees.hpp"
#include "render/base/jobs.hpp"
#include "render/engine/admission/intake.hpp"
#include "render/input/source/source.hpp"

namespace stackvend {
namespace {

using MaybeId = std::optional<git::Id>;

std::vector<store::Extension> extensions_in(const Json& spec) {
  const Json::json_pointer path("/expiry/extensions");
  std::vector<store::Extension> extensions;
  if (spec.contains(path))
    for (const Json& item : spec[path])
      extensions.push_back({text_at(item, "/extendedTo"), text_at(item, "/recordedAt"), text_at(item, "/requestedBy"),
                            text_at(item, "/reason")});
  return extensions;
}

bool has_extension(const Json& spec, const store::Extension& extension) {
  return std::ranges::count(extensions_in(spec), extension) > 0;
}

class EventReader {
 public:
  EventReader(const git::Repository& clone, const MaybeId& baseline, const git::Commit& commit, StageCauses& causes,
              const RenderSettings& settings, std::stop_token stop)
      : clone_(clone),
        output_before_(clone, baseline ? MaybeId(clone.commit(*baseline).tree) : MaybeId()),
        causes_(causes),
        commit_(commit),
        source_(commit.trailers.at(kSourceTrailer)),
        settings_(settings),
        stop_(std::move(stop)) {}

  void read(const RecordEdit& file) {
    const auto before = file.before ? decode_record(clone_.read(*file.before)) : std::nullopt;
    const auto after = file.after ? decode_record(clone_.read(*file.after)) : std::nullopt;
    if ((file.before && !before) || (file.after && !after)) return;  // a damaged record proves nothing
    if (after && can_be_armed(*after)) {
      read_extensions(before, *after);
      read_stage(before ? before->decommission : Decommission(), *after);
    } else if (!after && before && can_be_armed(*before)) {
      read_erasure(*before);
    }
  }

  std::vector<store::DecommissionEvent> take() { return std::move(events_); }

 private:
  static bool can_be_armed(const Record& record) {
    const Kind* kind = find_kind(record.id.kind);
    return kind != nullptr && kind->deletion;
  }

  void read_extensions(const std::optional<Record>& before, const Record& after) {
    const bool continues = before && before->uid == after.uid;
    for (const store::Extension& extension : extensions_in(after.spec))
      if (!continues || !has_extension(before->spec, extension))
        add(after, log_.attribute(commit_that_added(after.id, extension)), extension);
  }

  void read_stage(const Decommission& before, const Record& record) {
    const Stage previous = before.stage;
    const Decommission& state = record.decommission;
    if (state.stage == previous) return;
    store::StageChange change{std::string(to_string(previous)), std::string(to_string(state.stage)), state.evidence};
    // Until the end, the list also holds what the deletion of the stack will yet destroy.
    if (state.removed())
      std::ranges::transform(record.left_behind, std::back_inserter(change.left_behind), &LeftBehind::text);
    const git::Id head = state.source_commit.empty() ? source_ : state.source_commit;
    const StageCause cause = clone_.has_commit(head)
                                 ? causes_.of({before, record, head, output_before_, commit_.author.time})
                                 : StageCause();
    // Where no commit explains it, nobody is named.
    add(record, cause.commit.empty() ? store::Attribution{head} : log_.attribute(cause.commit, cause.written_in),
        std::move(change));
    if (cause.released_in.empty()) return;
    events_.back().released_in = cause.released_in;
    events_.back().released_by = log_.attribute(cause.released_in).author;
  }

  // A request that was never armed and left nothing behind ends with the removal of its record.
  void read_erasure(Record record) {
    const store::RequestId id{record.id.kind, record.id.namespace_, record.id.name};
    const auto ends_it = [&](const store::OutputChange& each) { return each.request == id && each.type == "Removed"; };
    if (std::ranges::none_of(parse_events(commit_.message), ends_it)) return;
    const Decommission previous = record.decommission;
    record.decommission = {.stage = Stage::Orphaned, .evidence = "No child is left, and nothing was left behind."};
    read_stage(previous, record);
  }

  // The oldest commit of the run that holds it. That may be older than the last pass, if the request was refused.
  git::Id commit_that_added(const Identity& id, const store::Extension& extension) {
    git::Id oldest = source_;
    if (!clone_.has_commit(source_)) return oldest;
    clone_.walk(source_, [&](const git::Commit& commit) {
      leave_if_stopped(stop_);
      const std::optional<bool> held = holds(commit, id, extension);
      if (held.value_or(false)) oldest = commit.id;
      return held.value_or(true);
    });
    return oldest;
  }

  // Empty if a broken file may hide the request.
  std::optional<bool> holds(const git::Commit& commit, const Identity& id, const store::Extension& extension) {
    const Source source = read_source(CommitTree(clone_, commit.tree), folders_);
    bool found = false;
    bool complete = true;
    for (const auto& folder : source.folders) {
      complete = complete && folder->complete();
      for (const Document& document : folder->documents) {
        const Node* spec = document.root.find("spec");
        if (spec == nullptr || identity_of(document.root, settings_) != id) continue;
        if (has_extension(spec->to_json(), extension)) return true;
        found = true;
      }
    }
    return found || complete ? std::optional(false) : std::nullopt;
  }

  void add(const Record& record, store::Attribution source, std::variant<store::StageChange, store::Extension> change) {
    events_.push_back({.request = {record.id.kind, record.id.namespace_, record.id.name},
                       .uid = record.uid,
                       .time = commit_.author.time,
                       .output_commit = commit_.id,
                       .source = std::move(source),
                       .stack = {record.recall(kStackIdKey).value_or(""), record.recall(kStackUrlKey).value_or(""),
                                 text_at(record.spec, "/retention/class")},
                       .change = std::move(change)});
  }

  const git::Repository& clone_;
  ClonedLog log_{clone_};
  CommitTree output_before_;
  StageCauses& causes_;
  const git::Commit& commit_;
  git::Id source_;
  const RenderSettings& settings_;
  std::stop_token stop_;
  FolderCache folders_;
  std::vector<store::DecommissionEvent> events_;
};

}  // namespace

UnreadCommits find_unread(const git::Repository& clone, const git::Id& head,
                          const std::optional<store::LedgerPosition>& position) {
  const MaybeId last =
      position && clone.has_commit(position->output_commit) ? MaybeId(position->output_commit) : MaybeId();
  const bool rewritten = position && !(last && clone.contains(head, *last));
  // A rewrite gives new IDs to what was read already, and that must not be told twice.
  const auto was_read = [&](const git::Commit& commit) {
    if (!position) return false;
    if (commit.id == last) return true;
    if (last && clone.contains(*last, commit.id)) return true;
    return rewritten && (commit.author.time < position->committed_at ||
                         (last && ledger_requests(clone, commit.id) == ledger_requests(clone, last)));
  };
  UnreadCommits unread{.baseline = last};
  clone.walk(head, [&](const git::Commit& commit) {
    if (!is_ours(clone, commit)) return true;
    if (!was_read(commit)) {
      unread.commits.push_back(commit.id);
      return true;
    }
    if (!last) unread.baseline = commit.id;
    return false;
  });
  std::ranges::reverse(unread.commits);
  return unread;
}

std::vector<store::DecommissionEvent> decommission_events(const git::Repository& clone, const MaybeId& baseline,
                                                          const git::Commit& commit, StageCauses& causes,
                                                          const RenderSettings& settings, const std::stop_token& stop) {
  EventReader reader(clone, baseline, commit, causes, settings, stop);
  for (const RecordEdit& file : record_edits(clone, baseline, commit.id)) reader.read(file);
  return reader.take();
}

}  // namespace stackvend
