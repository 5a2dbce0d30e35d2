#include "daemon/doctor/doctor.hpp"

#include <unistd.h>

#include <format>

#include "daemon/doctor/cluster_checks.hpp"
#include "daemon/git/output_branch.hpp"
#include "daemon/git/ssh_signer.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/git/verifier.hpp"
#include "daemon/ladders/content_hosts.hpp"
#include "daemon/replies/forge.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/files.hpp"
#include "daemon/support/printable.hpp"
#include "gitsync/transfer.hpp"
#include "render/engine/pass.hpp"

namespace stackvend::doctor {
namespace {

namespace fs = std::filesystem;

// Also true of one that can be made.
bool is_writable_directory(fs::path path) {
  std::error_code ignored;
  for (path = fs::absolute(path); !fs::exists(path, ignored);) path = path.parent_path();
  return fs::is_directory(path) && ::access(path.c_str(), W_OK) == 0;
}

class Examination {
 public:
  Examination(const SyncSettings& settings, const Report& report, const std::stop_token& stop)
      : settings_(settings), report_(report), limits_{settings.git_deadline, stop} {
    if (!settings.known_hosts.empty()) git::trust_host_keys(settings.known_hosts, scratch_.path() / "ssh");
  }

  void run(const std::optional<cluster::Connection>& connection) {
    check_own_files();
    check_repositories();
    check_git_host();
    std::optional<ClusterChecks> cluster;
    if (!connection)
      report_({"cluster", "none", false, "give --kubeconfig, or run in a pod; without a cluster no gate opens"});
    else if (!cluster.emplace(*connection, report_, limits_.stop).reach())
      cluster.reset();

    const CommitTree source(clone_, source_ ? std::optional(clone_.commit(*source_).tree) : std::nullopt);
    Needs needs = needs_of(source, settings_.render, limits_.stop);
    if (source_)
      report_({"policy", "platform/", needs.policy_usable,
               needs.policy_usable ? "it can be read"
                                   : "nothing is published until it can be read; run `stackvend check`"});
    if (source_ && output_fetched_) check_ledger(source, cluster ? cluster->uid() : std::nullopt, needs);
    for (const std::string& url : needs.content_urls) check_content(url);
    if (cluster) cluster->check(needs);
  }

 private:
  // `job` returns what it saw, or throws the remedy.
  void attempt(const std::string& check, const std::string& subject, const std::function<std::string()>& job) {
    Finding finding{check, subject};
    try {
      finding.message = job();
    } catch (const std::runtime_error& failure) {
      finding = {check, subject, false, failure.what()};
    }
    report_(finding);
  }

  void check_own_files() {
    if (!settings_.state.empty()) {
      const bool ok = is_writable_directory(settings_.state);
      report_({"state", settings_.state, ok, ok ? "it can be written" : "name a directory that this user can write"});
    }
    if (!settings_.signing_key.empty())
      attempt("signing", settings_.signing_key, [&] {
        sign_with_ssh("a trial", settings_.signing_key, scratch_.path() / "to-sign", limits_.stop);
        return "it signs";
      });
  }

  std::optional<git::Id> fetch(const git::Remote& remote, const std::string& branch) {
    return git::head_of(git::fetch(clone_, remote, {branch}, limits_), branch);
  }

  void check_repositories() {
    const std::string& branch = settings_.render.source_branch;
    attempt("fetch", branch, [&] {
      source_ = fetch(settings_.source, branch);
      if (!source_) throw git::Failure(settings_.source.url + " has no such branch; push it, or set --branch");
      return "at " + source_->substr(0, 12) + " in " + settings_.source.url;
    });
    const git::Remote output = settings_.output.value_or(settings_.source);
    attempt("fetch", settings_.output_branch, [&] {
      output_ = fetch(output, settings_.output_branch);
      output_fetched_ = true;
      return (output_ ? "at " + output_->substr(0, 12) : "not yet") + " in " + output.url;
    });
    attempt("push", settings_.output_branch, [&] {
      git::knock(clone_, output, git::Access::Push, limits_);
      if (std::error_code ignored; fs::is_directory(output.url, ignored) && !is_writable_directory(output.url))
        throw git::Failure("let this user write " + output.url);
      return "the credential may push; only a real push shows a branch's protection rules";
    });
  }

  void check_git_host() {
    if (const std::optional<ForgeSettings>& forge = settings_.replies.forge)
      attempt("forge", forge->url, [&] {
        const std::size_t open = replies::Forge(*forge).open_pulls(settings_.render.source_branch, limits_.stop).size();
        return std::format("it lists {} to plan; only a real reply shows that the token may write",
                           counted(open, "pull request"));
      });
    if (source_ && output_fetched_ && settings_.signers.any())
      attempt("signatures", settings_.render.source_branch, [&] {
        const auto published = locate_output(clone_, output_, std::nullopt, {true, true}).source();
        Verifier verifier(settings_.signers, scratch_.path() / "signers", limits_.stop);
        if (const auto cause = verifier.distrust(clone_, *source_, published))
          throw git::Failure(cause->message + ". " + cause->remedy);
        return "each commit since the published one is verified";
      });
  }

  // What is published or leaving has to be observed too.
  void check_ledger(const Tree& source, const std::optional<std::string>& cluster, Needs& needs) {
    attempt("ledger", settings_.output_branch, [&] {
      RenderSettings render = settings_.render;
      render.cluster = cluster;
      const OutputBranch branch = locate_output(clone_, output_, std::nullopt, {render.rebind, settings_.rollback});
      const CommitTree output(clone_, branch.base_tree());
      const Observation unknown;
      const PassResult result = run_pass({.source = source,
                                          .output = &output,
                                          .settings = render,
                                          .observed = unknown,
                                          .now = wall_clock(),
                                          .set_aside = [](const auto&... /*decided*/) { return Receipt(); },
                                          .stop = limits_.stop});
      if (result.stop) throw std::runtime_error(result.stop->message + result.stop->for_the_daemon);
      needs.types.insert(result.types_in_use.begin(), result.types_in_use.end());
      return branch.base ? "it fits these settings" : "the first pass will begin one";
    });
  }

  void check_content(const std::string& url) {
    attempt("content", url, [&] {
      const std::optional<std::string> name = host_of(url);
      if (!name) throw git::Failure("give repository.url a valid port, and percent-encode its special characters");
      const auto host = std::ranges::find(settings_.content.hosts, *name, &ContentHost::name);
      if (host == settings_.content.hosts.end())
        throw git::Failure("add --content-host " + *name + " to see its ladders' drift");
      git::knock(clone_, {url, host->credentials}, git::Access::Fetch, {settings_.content.deadline, limits_.stop});
      return "it can be read";
    });
  }

  const SyncSettings& settings_;
  const Report& report_;
  git::Limits limits_;
  Workspace scratch_{"stackvend-doctor"};
  git::Repository clone_ = git::Repository::open_clone(scratch_.path() / "clone.git");
  std::optional<git::Id> source_;
  std::optional<git::Id> output_;
  bool output_fetched_ = false;
};

}  // namespace

void examine(const SyncSettings& settings, const std::optional<cluster::Connection>& connection, const Report& report,
             const std::stop_token& stop) {
  Examination(settings, report, stop).run(connection);
}

}  // namespace stackvend::doctor
