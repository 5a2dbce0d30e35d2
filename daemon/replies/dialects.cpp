#include "daemon/replies/dialects.hpp"

namespace stackvend::replies {
namespace {

Dialect github() {
  return {.authorization = "Authorization: Bearer ",
          .headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"},
          .permissions = "write access to pull requests and commit statuses",
          .page_size = "per_page=100",
          .between_writes = std::chrono::seconds(1),
          .open_pulls = "/pulls?state=open&base=$0",
          .head_ref = "refs/pull/$0/head",
          .pull = {"/number", "/user/login", "/html_url", "/head/sha", "/head/ref", "/base/ref", "/head/repo/full_name",
                   "/base/repo/full_name"},
          .context_key = "context",
          .branch_key = nullptr,
          .states = {"pending", "success", "failure"},
          .longest_description = 140,
          .status_author = "/creator/id",
          .comments = "/issues/$0/comments",
          .one_comment = "/issues/comments/$1",
          .edit_method = "PATCH",
          .comment_author = "/user/id"};
}

// Forgejo too.
Dialect gitea() {
  Dialect dialect = github();
  dialect.authorization = "Authorization: token ";
  dialect.headers = {};
  dialect.permissions = "the scopes write:repository and write:issue";
  dialect.page_size = "limit=50";
  dialect.between_writes = {};
  dialect.open_pulls = "/pulls?state=open";
  dialect.longest_description = 255;
  return dialect;
}

Dialect gitlab() {
  return {.authorization = "PRIVATE-TOKEN: ",
          .permissions = "the scope api, and a role that may run pipelines on the branch",
          .names_repository_as_one_segment = true,
          .page_size = "per_page=100",
          .open_pulls = "/merge_requests?state=opened&target_branch=$0",
          .head_ref = "refs/merge-requests/$0/head",
          .pull = {"/iid", "/author/username", "/web_url", "/sha", "/source_branch", "/target_branch",
                   "/source_project_id", "/target_project_id"},
          .context_key = "name",
          .branch_key = "ref",
          .states = {"pending", "success", "failed"},
          .longest_description = 255,
          .status_author = "/author/id",
          .comments = "/merge_requests/$0/notes",
          .one_comment = "/merge_requests/$0/notes/$1",
          .edit_method = "PUT",
          .comment_author = "/author/id"};
}

}  // namespace

const Dialect& dialect_of(ForgeSettings::Product product) {
  static const std::array all{github(), gitlab(), gitea()};
  return all.at(static_cast<std::size_t>(product));
}

}  // namespace stackvend::replies
