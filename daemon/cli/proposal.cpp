#include "daemon/cli/proposal.hpp"
#include "render/ledger/ledger.hpp"

#include <format>
#include <utility>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/git/commit_message.hpp"
#include "daemon/git/output_branch.hpp"
#include "daemon/support/log.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnpublishedHint = " If stackvend has published nothing yet, pass --allow-unpublished.";

// From somewhere inside a requests repository, all of it is meant: no part can be judged alone.
fs::path requests_root(const fs::path& given) {
  if (!fs::is_directory(given)) throw UsageError(given.string() + " is not a directory");
  fs::path start = fs::canonical(given);
  const std::optional<fs::path> top = work_tree_top(start);
  for (fs::path directory = start; top; directory = directory.parent_path()) {
    if (fs::is_directory(directory / "enabled")) return directory;
    if (directory == *top) break;
  }
  return start;
}

std::string prefix_of(const fs::path& directory) {
  const std::optional<fs::path> top = work_tree_top(directory);
  return !top || *top == directory ? "" : directory.lexically_relative(*top).generic_string() + "/";
}

git::Repository open_repository(const fs::path& directory) {
  if (!work_tree_top(directory))
    throw UsageError(std::format("--against needs a Git repository, and {} is in none", directory.string()));
  return git::Repository::open_read_only(directory);
}

bool holds(const git::Repository& repository, const git::Id& commit, std::string_view name) {
  return repository.child(repository.commit(commit).tree, name).has_value();
}

std::optional<std::string> likely_output_ref(const git::Repository& repository, const std::string& ref) {
  const std::string beside = ref.substr(0, ref.rfind('/') + 1) + "rendered";
  for (const std::string& name : std::vector<std::string>{"origin/" + ref, "origin/rendered", beside, "rendered"})
    if (const auto commit = repository.resolve(name); commit && holds(repository, *commit, "ledger")) return name;
  return std::nullopt;
}

[[noreturn]] void refuse_ref(const git::Repository& repository, const std::string& ref, const std::string& problem,
                             bool is_source, const char* hint = kUnpublishedHint) {
  const std::string branch = !is_source && ref.starts_with("origin/") ? ref.substr(7) : "rendered";
  const std::optional<std::string> likely = likely_output_ref(repository, ref);
  const std::string remedy =
      likely ? "Use --against " + *likely + "."
             : std::format(
                   "Fetch the output branch with `git fetch origin {0}:refs/remotes/origin/{0}` and use --against "
                   "origin/{0}.{1}",
                   branch, hint);
  throw UsageError(std::format("--against {}: {}. {}", ref, problem, remedy));
}

}  // namespace

Flag against_flag(bool required) {
  return {.name = "against",
          .value_name = "REF",
          .help = "The output branch in DIR's repository, such as origin/rendered",
          .required = required};
}

Published open_published(const Arguments& arguments) {
  git::Repository repository = open_repository(requests_root(arguments.operand.value_or(".")));
  const std::string ref = arguments.text("against");
  const std::optional<git::Id> head = repository.resolve(ref);
  const std::optional<git::Commit> ours = head ? last_of_ours(repository, *head) : std::nullopt;
  if (!ours)
    refuse_ref(repository, ref, head ? "it holds no ledger" : "the repository has no such ref", head.has_value(), "");
  raise_if_stopped(read_heading(CommitTree(repository, ours->tree)).stop);
  return {std::move(repository), ours->id};
}

Flags proposal_flags(bool needs_ref) {
  Flags settings = render_flags();
  for (Flag& flag : settings)
    if (const auto fallback = std::exchange(flag.fallback, std::nullopt))
      flag.help += " (default: the ledger's, else " + *fallback + ")";
  const Flags own{against_flag(needs_ref),
                  {"rollback", "", "Go on although a newer stackvend wrote REF"},
                  {"allow-unpublished", "", "Count a REF that does not exist yet as an empty output branch"}};
  return join_flags({own, settings});
}

Proposal::Proposal(const Arguments& arguments)
    : directory_(requests_root(arguments.operand.value_or("."))), source_(directory_), prefix_(prefix_of(directory_)) {
  if (arguments.has("against")) open_output(arguments);
  adopt_settings(arguments);
}

void Proposal::open_output(const Arguments& arguments) {
  const std::string ref = arguments.text("against");
  for (const char* folder : {"enabled", "platform"})
    if (const std::optional<std::string> missing = source_.left_out_under(folder))
      throw UsageError(
          std::format("this sparse checkout lacks {}, which would count as removed; run `git sparse-checkout add {}{}`",
                      *missing, prefix_, folder));
  const git::Repository& repository = repository_.emplace(open_repository(directory_));
  const std::optional<git::Id> head = repository.resolve(ref);
  // As in the daemon, what someone else put on top of our last commit does not count.
  std::optional<git::Commit> base = head ? last_of_ours(repository, *head) : std::nullopt;
  if (!arguments.enabled("rollback")) refuse_newer(base);
  if (!base && head && holds(repository, *head, "ledger")) base = repository.commit(*head);
  if (base) {
    output_.emplace(repository, base->tree);
    output_commit_ = base->id;
    return open_published_source(*base);
  }
  if (head && (holds(repository, *head, prefix_.empty() ? "enabled" : prefix_.substr(0, prefix_.find('/'))) ||
               holds(repository, *head, "platform")))
    refuse_ref(repository, ref, "this is a source branch, and the ledger is on the output branch", true);
  // A ledger under another name shows that something is published, and that the ref is a slip.
  if (!arguments.enabled("allow-unpublished") || likely_output_ref(repository, ref))
    refuse_ref(repository, ref, head ? "it holds no ledger" : "the repository has no such ref", false);
  output_.emplace(repository, std::nullopt);
  published_source_.emplace(repository, std::nullopt);
}

void Proposal::open_published_source(const git::Commit& output) {
  const auto trailer = output.trailers.find(kSourceTrailer);
  if (trailer == output.trailers.end()) return;
  source_commit_ = trailer->second;
  if (!repository_->has_commit(source_commit_)) return;
  const git::Id tree = repository_->commit(source_commit_).tree;
  const std::optional<Entry> inner = CommitTree(*repository_, tree).find(prefix_);
  published_source_.emplace(*repository_, inner && inner->type == EntryType::Directory ? inner->id : tree);
}

void Proposal::adopt_settings(Arguments arguments) {
  const RenderSettings defaults;
  const Binding binding =
      (output_ ? read_binding(*output_) : std::nullopt)
          .value_or(Binding{defaults.api_group, defaults.default_namespace, defaults.source_branch});
  arguments.values.try_emplace("api-group", binding.api_group);
  arguments.values.try_emplace("default-namespace", binding.default_namespace);
  settings_ = render_settings(arguments);
  settings_.source_branch = binding.source_branch;
  settings_.namespaces = binding.namespaces;
}

PassInput Proposal::pass_input(const Observation& observed, Time now) const {
  return {.source = source_,
          .output = output_ ? &*output_ : nullptr,
          .output_commit = output_commit_,
          .settings = settings_,
          .observed = observed,
          .now = now,
          .on_progress = show_progress};
}

void raise_if_stopped(const std::optional<Stop>& stop) {
  if (!stop) return;
  if (stop->cause != Stop::Cause::Rebind) throw std::runtime_error(stop->message);
  throw UsageError(stop->message + " Leave out --api-group and --default-namespace to use the ledger's.");
}

}  // namespace stackvend
