#include "daemon/replies/reviewer.hpp"

#include <format>

#include "daemon/git/trees.hpp"
#include "daemon/review/formats.hpp"
#include "daemon/support/printable.hpp"
#include "gitsync/transfer.hpp"
#include "render/base/jobs.hpp"
#include "render/base/text.hpp"

namespace stackvend::replies {
namespace {

constexpr std::size_t kLargestPull = 256U << 20U;

std::string page_of(const OpenPull& pull) { return std::format("pulls/{}", pull.number); }

}  // namespace

// False if the ref has moved on meanwhile, which the next round sees.
bool Reviewer::fetch(const git::Id& commit, const std::string& ref, const std::stop_token& stop) {
  const std::filesystem::path directory = settings_.state / "pulls.git";
  if (!clone_) {
    // So that it does not keep every pull request that there ever was.
    std::filesystem::remove_all(directory);
    clone_ = git::Repository::open_clone(directory);
  }
  if (clone_->has_commit(commit)) return true;
  clone_->upkeep();
  git::Limits limits{settings_.git_deadline, stop};
  if (ref != settings_.render.source_branch) limits.most_bytes = kLargestPull;
  git::fetch(*clone_, settings_.source, {ref}, limits);
  return clone_->has_commit(commit);
}

Reviewer::Outcome Reviewer::plan(const OpenPull& pull, const store::Summary& base, Time now,
                                 const std::stop_token& stop) {
  git::Repository& pulls = clone_.value();
  const auto no_plan = [](const std::string& summary, const std::string& why, const std::string& quoted = "") {
    return Outcome{false, summary,
                   std::format("## stackvend plan\n\n**{}.** {}\n{}", summary, why,
                               quoted.empty() ? "" : "\n```text\n    " + quoted + "\n```\n"),
                   std::format("{}. {}\n{}", summary, why, quoted)};
  };
  const git::Merge merged = pulls.merge(base.source_commit, pull.head);
  if (!merged.conflicts.empty())
    return no_plan("There is no plan, as it conflicts with its base",
                   "Merge or rebase, and push again. The conflicts are in:",
                   excerpt(printable(join_some(merged.conflicts, 20)), 0, 2000));
  if (!merged.tree)
    return no_plan("There is no plan, as it is too large", "It holds far more files or bytes than its base.");

  const git::Repository published = git::Repository::open_read_only(settings_.state / "clone.git");
  const CommitTree output(
      published, base.output_commit.empty() ? std::nullopt : std::optional(published.commit(base.output_commit).tree));
  const CommitTree before(pulls, pulls.commit(base.source_commit).tree), after(pulls, merged.tree);
  const auto observed = cluster_ ? cluster_->snapshot() : std::make_shared<const Observation>();
  const Plan made = make_plan({.source = after,
                               .source_commit = pull.head,
                               .output = &output,
                               .output_commit = base.output_commit,
                               .settings = settings_.render,
                               .observed = *observed,
                               .now = now,
                               .stop = stop},
                              &before, &cache_);
  if (made.stop) return no_plan("There is no plan", "The ledger cannot be used:", printable(made.stop->message));
  const std::string link = settings_.replies.link(page_of(pull));
  return {!made.refused, plan_in_brief(made),
          plan_as_markdown(made, {"", base.output_commit},
                           link.empty() ? "The status page shows everything." : "[The whole plan](" + link + ")"),
          plan_as_text(made, {settings_.output_branch, base.output_commit})};
}

bool Reviewer::review(const OpenPull& pull, const store::Summary& base, Time now, const std::stop_token& stop) {
  const std::vector<store::PullRequest> stored = store_.read(store::Reader::Daemon).pull_requests(pull.number);
  const store::PullRequest last = stored.empty() ? store::PullRequest() : stored.front();
  store::PullRequest next{pull.number, pull.title, pull.author,
                          pull.url,    pull.head,  base.source_commit + " " + base.output_commit};
  if (std::tie(last.head, last.basis, last.title) == std::tie(next.head, next.basis, next.title)) return false;
  if (!fetch(base.source_commit, settings_.render.source_branch, stop) || !fetch(pull.head, pull.ref, stop))
    return false;

  Outcome outcome = plan(pull, base, now, stop);
  const std::string context = "stackvend/plan" + shard_suffix(settings_);
  next.passes = outcome.passes;
  next.summary = outcome.summary;
  next.planned_at = now;
  next.comment = std::format("<!-- {} -->\n{}\nFor commit `{}`.\n", context, outcome.markdown, pull.head.substr(0, 12));
  next.plan = std::move(outcome.text);
  std::vector<store::Message> messages;
  if (std::tie(last.head, last.passes, last.summary) != std::tie(next.head, next.passes, next.summary))
    messages.push_back(message_of(CommitStatus{
        pull.head, pull.branch, context, next.passes ? CommitStatus::State::Success : CommitStatus::State::Failure,
        next.summary, settings_.replies.link(page_of(pull))}));
  if (last.comment != next.comment) messages.push_back(message_of(Comment{pull.number, next.comment}));
  store_.save_pull_request(next, messages);
  return !messages.empty();
}

void Reviewer::review(Time now, const std::function<void()>& queued, const std::stop_token& stop) {
  const std::vector<OpenPull> open = forge_.open_pulls(settings_.render.source_branch, stop);
  const std::vector<store::PullRequest> known = store_.read(store::Reader::Daemon).pull_requests();
  for (const store::PullRequest& each : known)
    if (std::ranges::count(open, each.number, &OpenPull::number) == 0) store_.forget_pull_request(each.number);
  std::string problem;
  for (const OpenPull& pull : open) {
    leave_if_stopped(stop);
    const store::Summary base = store_.read(store::Reader::Daemon).summary();
    try {
      if (!base.source_commit.empty() && review(pull, base, now, stop)) queued();
    } catch (const git::Failure& failure) {
      if (dynamic_cast<const git::Damage*>(&failure)) clone_.reset();
      problem = std::format("pull request {} cannot be planned: {}", pull.number, failure.what());
    }
  }
  if (!problem.empty()) throw std::runtime_error(problem);
}

}  // namespace stackvend::replies
