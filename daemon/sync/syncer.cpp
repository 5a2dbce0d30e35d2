#include "daemon/sync/syncer.hpp"
#include "render/ledger/ledger.hpp"

#include <deque>
#include <utility>

#include "daemon/cluster/reader.hpp"
#include "daemon/git/commit_message.hpp"
#include "daemon/git/ssh_signer.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/errors.hpp"
#include "daemon/support/log.hpp"
#include "render/base/jobs.hpp"
#include "render/engine/incremental/sample.hpp"
#include "store/failure.hpp"

namespace stackvend {
namespace {

// How long a status waits for its commits to be in the history, so that as a rule the two appear together.
constexpr std::chrono::milliseconds kHistoryGrace{500};

std::optional<Time> earlier(std::optional<Time> a, std::optional<Time> b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

void throw_if_stopped(const PassResult& result) {
  if (!result.stop) return;
  if (result.stop->cause == Stop::Cause::Rebind) throw UsageError(result.stop->message + result.stop->for_the_daemon);
  throw std::runtime_error(result.stop->message);
}

store::Health health_of(const ClusterSource* cluster) {
  if (cluster == nullptr) return {store::HealthState::NotConfigured, "No cluster is set, so no gate opens."};
  const ClusterHealth health = cluster->health();
  if (health.healthy()) return {store::HealthState::Ok, "", wall_clock()};
  return {store::HealthState::Failing, health.problem, health.last_contact};
}

}  // namespace

Syncer::Syncer(SyncSettings settings, SyncInputs inputs)
    : settings_(std::move(settings)),
      inputs_(std::move(inputs)),
      state_(settings_.state),
      store_(recovery_.open_store()),
      clone_(recovery_.open_clone()),
      recorder_(store_, settings_),
      drift_(store_, settings_.drift_grace, settings_.render),
      historian_(store_, clone_.writable_directory(), settings_),
      has_status_(store_.read(store::Reader::Daemon).summary().decided_at.has_value()) {
  if (!settings_.known_hosts.empty()) git::trust_host_keys(settings_.known_hosts, state_.path() / "ssh");
}

CycleResult Syncer::cycle(Fetch fetch) {
  try {
    if (historian_.idle()) clone_.upkeep();
    CycleResult result = converge(fetch);
    follow_history(result);
    recorder_.trim_history(clone_.commit(result.source_commit).committer.time);
    record_health(std::nullopt);
    recovery_.note_good_cycle();
    return result;
  } catch (const store::Damage& damage) {
    forget_heads();
    recovery_.report(Recovery::Part::Database, damage.what());
    throw;
  } catch (const store::Failure&) {
    forget_heads();
    throw;
  } catch (const std::exception& failure) {
    forget_heads();
    // Pushes that fail flood nothing, and the guard's message would hide their cause.
    if (dynamic_cast<const git::Failure*>(&failure)) flood_guard_.reset();
    if (dynamic_cast<const git::Damage*>(&failure)) recovery_.report(Recovery::Part::Clone, failure.what());
    if (inputs_.stop.stop_requested()) throw;
    if (!dynamic_cast<const UsageError*>(&failure)) observe();
    record_health(failure.what());
    throw;
  }
}

void Syncer::forget_heads() {
  if (heads_) heads_before_failure_ = std::exchange(heads_, std::nullopt);
}

std::optional<Syncer::Heads> Syncer::last_known_heads() const {
  if (heads_before_failure_) return heads_before_failure_;
  const store::Summary stored = store_.read(store::Reader::Daemon).summary();
  const std::optional<git::Id> output = clone_.resolve(accepted_ref());
  if (!output || !clone_.has_commit(stored.source_commit)) return std::nullopt;
  return Heads{stored.source_commit, output};
}

void Syncer::observe() try {
  const std::optional<Heads> heads = last_known_heads();
  if (!heads || !state_intact()) return;
  rest_.reset();
  const Attempt attempt = decide(*heads, /*unpushed=*/true);
  const git::Id output = attempt.branch.published ? attempt.branch.published->id : "";
  historian_.follow({heads->source, output, /*held=*/true});
  record_status(attempt, heads->source, output);
  recorder_.cluster_health(health_of(inputs_.cluster));
} catch (const std::exception& failure) {
  log::debug("cannot follow the cluster while cycles fail", {{"error", failure.what()}});
}

CycleResult Syncer::converge(Fetch fetch) {
  bool fresh = fetch == Fetch::Always || !heads_;
  if (fresh) heads_ = fetch_heads();
  // The keys may have changed.
  if (at_rest() && !(fresh && rest_->result.unverified)) return rest_->result;
  rest_.reset();
  int commits = 0;
  while (true) {
    Attempt attempt = decide(*heads_);
    const std::optional<git::Id> tree = next_tree(
        clone_, attempt.branch, attempt.products->write_tree(clone_, attempt.branch.base_tree(), inputs_.stop));
    if (!tree && !attempt.branch.needs_restoring()) {
      flood_guard_.reset();
      CycleResult result = come_to_rest(std::move(attempt));
      result.commits = commits;
      return result;
    }
    flood_guard_.count(heads_->source, attempt.result.events);
    const Heads decided_on = *heads_;
    if (!std::exchange(fresh, true)) heads_ = fetch_heads();
    if (heads_ != decided_on) continue;
    note_branch_drift(attempt.branch);
    if (!publish(attempt.branch, tree ? commit_for(attempt, *tree) : attempt.branch.parent->id)) continue;
    commits += tree ? 1 : 0;
    fresh = false;
    record(attempt, last_of_ours(clone_, *heads_->output)->id);
  }
}

// Before the repair, so that a kill cannot lose it. But a database that cannot be written must not stop a disarming.
void Syncer::note_branch_drift(const OutputBranch& branch) try {
  recorder_.branch_drift(branch.drift);
} catch (const store::Failure& failure) {
  log::error("cannot record the output branch's drift", {{"error", failure.what()}});
}

bool Syncer::await_history(const std::stop_token& stop) {
  while (!stop.stop_requested())
    if (historian_.wait(std::chrono::hours(1), stop)) return true;
  return false;
}

void Syncer::follow_history(const CycleResult& result) {
  if (inputs_.completes_history && !await_history(inputs_.stop)) leave_if_stopped(inputs_.stop);
  try {
    if (const std::exception_ptr failure = historian_.take_failure()) std::rethrow_exception(failure);
  } catch (const std::exception& failure) {
    const bool damage = dynamic_cast<const git::Damage*>(&failure) || dynamic_cast<const store::Damage*>(&failure);
    if (damage || inputs_.completes_history) throw;
    log::error("cannot record the history", {{"error", failure.what()}});
  }
  historian_.follow({result.source_commit, result.output_commit, result.unverified});
}

// The output comes first. The other way round, we could see another daemon's output of a newer source than ours.
Syncer::Heads Syncer::fetch_heads() {
  const std::string& branch = settings_.render.source_branch;
  std::vector<std::string> wanted{settings_.output_branch};
  const std::string folder = settings_.output_branch.substr(0, settings_.output_branch.rfind('/') + 1);
  const bool sharded = !settings_.render.namespaces.empty();
  if (sharded) wanted.push_back(folder);
  if (!settings_.output) wanted.push_back(branch);
  const git::Heads output = git::fetch(clone_, output_remote(), wanted, limits());
  const auto source =
      git::head_of(settings_.output ? git::fetch(clone_, settings_.source, {branch}, limits()) : output, branch);
  if (!source)
    throw git::Failure(std::format("{} has no branch {}; push it, or set --branch", settings_.source.url, branch));
  Heads heads{*source, git::head_of(output, settings_.output_branch)};
  for (const auto& [name, head] : output)
    if (sharded && name.starts_with(folder) && name != settings_.output_branch) heads.shards[name] = head;
  if (branch == settings_.output_branch && heads.output == heads.source)
    throw UsageError("the output branch is the source branch; name another --output-branch");
  return heads;
}

Syncer::View Syncer::look() const {
  static const auto nothing = std::make_shared<const Observation>();
  if (inputs_.cluster == nullptr) return {nothing, std::nullopt};
  // In this order: no object is seen before its cluster is identified.
  auto observed = inputs_.cluster->snapshot();
  return {std::move(observed), inputs_.cluster->cluster_uid({inputs_.cluster_patience, inputs_.stop})};
}

bool Syncer::at_rest() const {
  if (!rest_ || rest_->heads != heads_ || rest_->view != look()) return false;
  const Time now = clock();
  return now >= rest_->decided_at && now < rest_->result.wake_at.value_or(Time::max());
}

Syncer::Attempt Syncer::decide(const Heads& heads, bool unpushed) {
  Attempt attempt{locate_output(clone_, heads.output, clone_.resolve(accepted_ref()),
                                {settings_.render.rebind, settings_.rollback})};
  const std::optional<git::Commit>& base = attempt.branch.base;
  const CommitTree source(clone_, clone_.commit(heads.source).tree);
  const CommitTree output(clone_, attempt.branch.base_tree());
  refuse_pretence(output);
  attempt.distrust = verifier_.distrust(clone_, heads.source, attempt.branch.source());
  std::deque<CommitTree> shard_trees;
  std::map<std::string, const Tree*> shards;
  for (const auto& [name, head] : heads.shards)
    if (const auto ours = last_of_ours(clone_, head)) shards[name] = &shard_trees.emplace_back(clone_, ours->tree);
  if (!std::exchange(follows_sample_, true)) follow_sample(source);
  RenderSettings render = settings_.render;
  do {
    leave_if_stopped(inputs_.stop);
    attempt.view = look();
    attempt.now = clock();
    render.cluster = attempt.view.cluster;
    attempt.products = std::make_unique<PassProducts>(state_.path(), drift_);
    attempt.result =
        run_pass({.source = source,
                  .source_commit = heads.source,
                  .output = &output,
                  .output_commit = base ? base->id : "",
                  .other_shards = shards,
                  .settings = render,
                  .observed = *attempt.view.observed,
                  .now = attempt.now,
                  .distrust = attempt.distrust,
                  .cache = &cache_,
                  .on_progress = show_progress,
                  .set_aside = [&](const Changes& changes, const auto& statuses,
                                   const Ledger& /*before*/) { return attempt.products->take(changes, statuses); },
                  .stop = inputs_.stop,
                  .unpushed = unpushed});
    throw_if_stopped(attempt.result);
  } while (follow(attempt.result.types_in_use));
  for (auto& [path, content] : mended_records(clone_, attempt.branch, attempt.result.diagnostics))
    attempt.result.changes[path] = std::move(content);
  attempt.products->close(attempt.result);
  return attempt;
}

// Only a pass tells which kinds to observe, and a fleet's first would then have to be decided again.
void Syncer::follow_sample(const Tree& source) const {
  constexpr std::size_t kDirectoriesPerPatience = 1000;
  const auto sample = inputs_.cluster ? sample_of(source, settings_.render, clock(), inputs_.stop) : std::nullopt;
  if (!sample) return;
  const auto times = static_cast<int>(1 + sample->directories / kDirectoriesPerPatience);
  inputs_.cluster->follow(sample->types, {inputs_.cluster_patience * times, inputs_.stop});
}

// True if that may have widened the view.
bool Syncer::follow(std::set<ResourceType> types) const {
  types.insert(drift_.stray_types().begin(), drift_.stray_types().end());
  return inputs_.cluster != nullptr && inputs_.cluster->follow(types, {inputs_.cluster_patience, inputs_.stop});
}

// A made-up clock or view could take a real stack through its removal.
void Syncer::refuse_pretence(const Tree& output) const {
  if (!inputs_.fixed_now && !inputs_.observed_from_file) return;
  const std::optional<Binding> binding = read_binding(output);
  if (binding && binding->cluster)
    throw UsageError("--now and --observed are refused: the output branch is bound to a cluster");
}

// Not the time of the branch's last commit, which a wrong clock may have written. What an earlier clock must not undo
// is in the ledger.
Time Syncer::clock() const { return inputs_.fixed_now.value_or(wall_clock()); }

git::Id Syncer::commit_for(const Attempt& attempt, const git::Id& tree) {
  const OutputBranch& branch = attempt.branch;
  CommitCause cause{heads_->source, branch.published, branch.foreign_edits};
  // Verification goes back as far as the source that the last output names, so an unverified one is never named.
  if (attempt.distrust) cause.unverified = std::exchange(cause.source, branch.source().value_or(git::Id(40, '0')));
  git::Signer signer;
  if (!settings_.signing_key.empty())
    signer = [this](const std::string& text) {
      return sign_with_ssh(text, settings_.signing_key, state_.path() / "to-sign", inputs_.stop);
    };
  return clone_.write_commit(tree, branch.parent ? std::optional(branch.parent->id) : std::nullopt,
                             {settings_.author_name, settings_.author_email, attempt.now},
                             compose_message(attempt.result.events, cause, folders_line(clone_, tree)), signer);
}

// False after a lost race, with the heads fetched again.
bool Syncer::publish(const OutputBranch& branch, const git::Id& commit) {
  for (const store::Drift& drift : branch.drift)
    log::warning("repairing the output branch", {{"commit", drift.subject}, {"drift", drift.detail}});
  const git::PushResult pushed =
      git::push(clone_, output_remote(), {settings_.output_branch, branch.remote, commit}, limits());
  if (pushed.outcome == git::PushResult::Outcome::Done) {
    clone_.set_reference(accepted_ref(), commit);
    heads_->output = commit;
    log::info("published",
              {{"commit", commit}, {"source", heads_->source}, {"subject", clone_.commit(commit).subject}});
    return true;
  }
  heads_ = fetch_heads();
  if (pushed.outcome == git::PushResult::Outcome::Rejected && heads_->output == branch.remote)
    throw git::Failure(std::format("the remote refused the push to {}: {}", settings_.output_branch, pushed.reason));
  log::info("the output branch moved; deciding again");
  return false;
}

void Syncer::record(const Attempt& attempt, const git::Id& output) {
  const bool was_idle = historian_.idle();
  historian_.follow({heads_->source, output, attempt.distrust.has_value()});
  if (was_idle) historian_.wait(kHistoryGrace, inputs_.stop);
  recorder_.branch_drift({});
  record_status(attempt, heads_->source, output);
}

void Syncer::record_status(const Attempt& attempt, const git::Id& source, const git::Id& output) {
  drift_.update(attempt.result, attempt.products->take_children(), *attempt.view.observed, attempt.now);
  recorder_.status(attempt.result, *attempt.products, source, output);
  has_status_ = true;
  cache_.acknowledge();
}

CycleResult Syncer::come_to_rest(Attempt attempt) {
  const git::Id output = attempt.branch.published ? attempt.branch.published->id : "";
  if (heads_->output) clone_.set_reference(accepted_ref(), *heads_->output);
  record(attempt, output);
  // Consent to one change is no consent to the next.
  if (inputs_.cluster == nullptr || attempt.view.cluster) settings_.render.rebind = false;
  settings_.rollback = false;
  const bool refused = attempt.result.refused();
  rest_ = Rest{*heads_,
               attempt.view,
               attempt.now,
               {.source_commit = heads_->source,
                .output_commit = output,
                .diagnostics = std::move(attempt.result.diagnostics),
                .holds = std::move(attempt.result.holds),
                .refused = refused,
                .unverified = attempt.distrust.has_value(),
                .wake_at = earlier(attempt.result.wake_at, drift_.wake_at())}};
  return rest_->result;
}

void Syncer::record_health(const std::optional<std::string>& failure) {
  if (failure) {
    recorder_.git_health({store::HealthState::Failing, *failure, last_success_});
  } else {
    last_success_ = wall_clock();
    recorder_.git_health({store::HealthState::Ok, "", last_success_});
  }
  recorder_.cluster_health(health_of(inputs_.cluster));
}

// One for each repository and branch: pointing the daemon elsewhere must not look like a deleted branch.
std::string Syncer::accepted_ref() const {
  return kAcceptedRefs + git::blob_id(output_remote().url + "\n" + settings_.output_branch);
}

}  // namespace stackvend
