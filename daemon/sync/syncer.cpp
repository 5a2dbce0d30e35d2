#include "daemon/sync/syncer.hpp"

#include <deque>
#include <utility>

#include "daemon/clock.hpp"
#include "daemon/cluster/reader.hpp"
#include "daemon/errors.hpp"
#include "daemon/hosts/ssh_signer.hpp"
#include "daemon/log.hpp"
#include "daemon/progress.hpp"
#include "daemon/sync/commit_message.hpp"
#include "daemon/trees/commit_tree.hpp"
#include "store/failure.hpp"

namespace stackvend {
namespace {

// Far more than the steps of a removal and a few lost races need. It keeps a fault from flooding the branch.
constexpr int kMostRounds = 32;

std::optional<git::Id> head_of(const git::Heads& heads, const std::string& branch) {
  const auto found = heads.find(branch);
  return found != heads.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Time> earlier(std::optional<Time> a, std::optional<Time> b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

void throw_if_stopped(const PassResult& result) {
  if (!result.stop) return;
  if (result.stop->cause == Stop::Cause::Rebind) throw UsageError(result.stop->message);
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
      recorder_(store_, clone_, settings_, cache_),
      drift_(store_, settings_.drift_grace, settings_.render) {
  if (!settings_.known_hosts.empty()) git::trust_host_keys(settings_.known_hosts, state_.path() / "ssh");
}

CycleResult Syncer::cycle(Fetch fetch) {
  try {
    clone_.upkeep();
    CycleResult result = converge(fetch);
    recorder_.trim_history();
    record_health(std::nullopt);
    recovery_.note_good_cycle();
    return result;
  } catch (const store::Damage& damage) {
    heads_.reset();
    recovery_.report(Recovery::Part::Database, damage.what());
    throw;
  } catch (const store::Failure&) {
    heads_.reset();
    throw;
  } catch (const std::exception& failure) {
    heads_.reset();
    if (dynamic_cast<const git::Damage*>(&failure)) recovery_.report(Recovery::Part::Clone, failure.what());
    if (!inputs_.stop.stop_requested()) record_health(failure.what());
    throw;
  }
}

CycleResult Syncer::converge(Fetch fetch) {
  bool fresh = fetch == Fetch::Always || !heads_;
  if (fresh) heads_ = fetch_heads();
  if (at_rest()) return rest_->result;
  rest_.reset();
  int commits = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    Decision decision = decide();
    const std::optional<git::Id> tree =
        next_tree(clone_, decision.branch, decision.products->write_tree(clone_, decision.branch.base_tree()));
    if (!tree && !decision.branch.needs_restoring()) {
      CycleResult result = settle(std::move(decision));
      result.commits = commits;
      return result;
    }
    const Heads decided_on = *heads_;
    if (!std::exchange(fresh, true)) heads_ = fetch_heads();
    if (heads_ != decided_on) continue;
    recorder_.branch_drift(decision.branch.drift);
    if (!publish(decision.branch, tree ? commit_for(decision, *tree) : decision.branch.parent->id)) continue;
    commits += tree ? 1 : 0;
    fresh = false;
    record(decision, last_of_ours(clone_, *heads_->output)->id);
    // A fleet that is coming up gives each pass something new, and that is no fault.
    if (look() != decision.view) round = 0;
  }
  throw std::runtime_error(std::format("the output branch did not settle in {} passes", kMostRounds));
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
      head_of(settings_.output ? git::fetch(clone_, settings_.source, {branch}, limits()) : output, branch);
  if (!source)
    throw git::Failure(std::format("{} has no branch {}; push it, or set --branch", settings_.source.url, branch));
  Heads heads{*source, head_of(output, settings_.output_branch)};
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
  return {std::move(observed), inputs_.cluster->cluster_uid(inputs_.cluster_patience)};
}

bool Syncer::at_rest() const {
  if (!rest_ || rest_->heads != heads_ || rest_->view != look()) return false;
  return !rest_->result.wake_at || wall_clock() < *rest_->result.wake_at;
}

Syncer::Decision Syncer::decide() {
  Decision decision{locate_output(clone_, heads_->output, clone_.resolve(accepted_ref()), settings_.render.rebind)};
  const std::optional<git::Commit>& base = decision.branch.base;
  const CommitTree source(clone_, clone_.commit(heads_->source).tree);
  const CommitTree output(clone_, decision.branch.base_tree());
  refuse_pretence(output);
  std::deque<CommitTree> shard_trees;
  std::map<std::string, const Tree*> shards;
  for (const auto& [name, head] : heads_->shards)
    if (const auto ours = last_of_ours(clone_, head)) shards[name] = &shard_trees.emplace_back(clone_, ours->tree);
  RenderSettings render = settings_.render;
  do {
    if (inputs_.stop.stop_requested()) throw std::runtime_error("stopped before the pass was done");
    decision.view = look();
    decision.now = clock_for(decision.branch, output);
    render.cluster = decision.view.cluster;
    decision.products = std::make_unique<PassProducts>(state_.path(), drift_);
    decision.result = run_pass({.source = source,
                                .source_commit = heads_->source,
                                .output = &output,
                                .output_commit = base ? base->id : "",
                                .other_shards = shards,
                                .settings = render,
                                .observed = *decision.view.observed,
                                .now = decision.now,
                                .cache = &cache_,
                                .on_progress = show_progress,
                                .set_aside = std::bind_front(&PassProducts::take, decision.products.get())});
    throw_if_stopped(decision.result);
  } while (follow(decision.result.types_in_use));
  decision.products->close(decision.result);
  return decision;
}

// True if that may have widened the view.
bool Syncer::follow(std::set<ResourceType> types) const {
  types.insert(drift_.stray_types().begin(), drift_.stray_types().end());
  return inputs_.cluster != nullptr && inputs_.cluster->follow(types, inputs_.cluster_patience);
}

// A made-up clock or view could take a real stack through its removal.
void Syncer::refuse_pretence(const Tree& output) const {
  if (!inputs_.fixed_now && !inputs_.observed_from_file) return;
  const std::optional<Binding> binding = read_binding(output);
  if (binding && binding->cluster)
    throw UsageError("--now and --observed are refused: the output branch is bound to a cluster");
}

// Never earlier than our last commit, so that a daemon whose clock is behind undoes nothing.
Time Syncer::clock_for(const OutputBranch& branch, const Tree& output) const {
  const Time now = inputs_.fixed_now.value_or(wall_clock());
  if (!branch.base || branch.base->author.time <= now || settings_.render.rebind) return now;
  if (inputs_.cluster != nullptr && !inputs_.observed_from_file) {
    // Until a branch is bound, its times may have come from --now, and those must not reach a cluster.
    const std::optional<Binding> binding = read_binding(output);
    if (!binding || !binding->cluster) return now;
  }
  log::warning("the clock is behind the output branch; using the branch's time",
               {{"clock", format_time(now)}, {"branch", format_time(branch.base->author.time)}});
  return branch.base->author.time;
}

git::Id Syncer::commit_for(const Decision& decision, const git::Id& tree) {
  const OutputBranch& branch = decision.branch;
  const CommitCause cause{heads_->source, branch.published, branch.foreign_edits};
  git::Signer signer;
  if (!settings_.signing_key.empty())
    signer = [this](const std::string& text) {
      return sign_with_ssh(text, settings_.signing_key, state_.path() / "to-sign", inputs_.stop);
    };
  return clone_.write_commit(tree, branch.parent ? std::optional(branch.parent->id) : std::nullopt,
                             {settings_.author_name, settings_.author_email, decision.now},
                             compose_message(decision.result.events, cause), signer);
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

void Syncer::record(const Decision& decision, const git::Id& output) {
  recorder_.source_commits(heads_->source, inputs_.stop);
  if (!output.empty()) recorder_.output_commits(output);
  if (!output.empty()) recorder_.decommissions(output, inputs_.stop);
  recorder_.branch_drift({});
  drift_.update(decision.result, decision.products->take_children(), *decision.view.observed, decision.now);
  recorder_.status(decision.result, *decision.products, heads_->source, output);
  cache_.acknowledge();
}

CycleResult Syncer::settle(Decision decision) {
  const git::Id output = decision.branch.published ? decision.branch.published->id : "";
  if (heads_->output) clone_.set_reference(accepted_ref(), *heads_->output);
  record(decision, output);
  // Consent to one change is no consent to the next.
  if (inputs_.cluster == nullptr || decision.view.cluster) settings_.render.rebind = false;
  const bool refused = decision.result.refused();
  rest_ = Rest{*heads_,
               decision.view,
               {.source_commit = heads_->source,
                .output_commit = output,
                .diagnostics = std::move(decision.result.diagnostics),
                .holds = std::move(decision.result.holds),
                .refused = refused,
                .wake_at = earlier(decision.result.wake_at, drift_.wake_at())}};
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
  return "refs/accepted/" + git::blob_id(output_remote().url + "\n" + settings_.output_branch);
}

}  // namespace stackvend
