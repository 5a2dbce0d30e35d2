#include "gitsync/transfer.hpp"

#include "gitsync/hollow_trees.hpp"
#include "gitsync/repository_state.hpp"
#include "gitsync/session.hpp"

namespace stackvend::git {
namespace {

std::string branch_ref(const std::string& branch) {
  return branch.starts_with("refs/") ? branch : "refs/heads/" + branch;
}

// These refs tell the remote what we already have. Hashing keeps remotes, and branches such as a and a/b, apart.
std::string tracking_ref(const Remote& remote, const std::string& branch) {
  return "refs/fetched/" + blob_id(remote.url + "\n" + branch);
}

template <class Options>
void configure(Options& options, Session& session) {
  options.callbacks = session.callbacks();
}

void connect(Session& session, git_remote* remote, git_direction direction) {
  git_remote_connect_options options;
  git_remote_connect_options_init(&options, GIT_REMOTE_CONNECT_OPTIONS_VERSION);
  configure(options, session);
  session.check(git_remote_connect_ext(remote, direction, &options),
                direction == GIT_DIRECTION_FETCH ? "fetch from" : "push to");
}

Heads connect_and_list(Session& session, git_remote* remote, const std::vector<std::string>& branches) {
  connect(session, remote, GIT_DIRECTION_FETCH);
  const git_remote_head** advertised = nullptr;
  std::size_t count = 0;
  session.check(git_remote_ls(&advertised, &count, remote), "fetch from");
  Heads heads;
  for (const std::string& branch : branches) {
    const std::string ref = branch_ref(branch);
    for (std::size_t i = 0; i < count; ++i)
      if (const std::string_view name = advertised[i]->name; ref.ends_with('/') ? name.starts_with(ref) : name == ref)
        heads[branch + std::string(name.substr(ref.size()))] = to_hex(advertised[i]->oid);
  }
  return heads;
}

void download(Session& session, git_remote* remote, const Heads& heads) {
  std::vector<std::string> refs;
  for (const auto& [branch, id] : heads) refs.push_back(branch_ref(branch));
  std::vector<char*> pointers;
  pointers.reserve(refs.size());
  for (std::string& ref : refs) pointers.push_back(ref.data());
  const git_strarray refspecs{pointers.data(), pointers.size()};
  git_fetch_options options;
  git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
  configure(options, session);
  options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
  session.credential_offered = false;
  session.check(git_remote_download(remote, &refspecs, &options), "fetch from");
}

PushResult upload(Session& session, git_remote* remote, const Update& update) {
  connect(session, remote, GIT_DIRECTION_PUSH);
  hollow_out_known_trees(remote, update);
  if (update.expected) session.expected = parse_id(*update.expected);
  std::string refspec = update.commit + ":" + branch_ref(update.branch);
  char* pointer = refspec.data();
  const git_strarray refspecs{&pointer, 1};
  git_push_options options;
  git_push_options_init(&options, GIT_PUSH_OPTIONS_VERSION);
  configure(options, session);
  const int code = git_remote_upload(remote, &refspecs, &options);
  if (session.moved) return {PushResult::Outcome::Moved};
  session.check(code, "push to");
  // libgit2 returns 0 for a ref that the remote refused.
  if (!session.ref_status) throw Failure("the remote did not say whether it took the push");
  if (session.ref_status->empty()) return {PushResult::Outcome::Done};
  const std::string detail = session.clean(session.remote_text);
  return {PushResult::Outcome::Rejected, session.clean(*session.ref_status) + (detail.empty() ? "" : ": " + detail)};
}

}  // namespace

Heads fetch(Repository& clone, const Remote& remote, const std::vector<std::string>& branches,
            const Limits& limits) try {
  const auto heads = std::make_shared<Heads>();
  run_session(clone, remote, limits, [heads, branches](Session& session, git_remote* handle) {
    *heads = connect_and_list(session, handle, branches);
    if (!heads->empty()) download(session, handle, *heads);
    git_remote_disconnect(handle);
  });
  for (const auto& [branch, id] : *heads) clone.set_reference(tracking_ref(remote, branch), id);
  clone.state().found_sound = false;
  return *heads;
} catch (const Damage& damage) {
  // Half a pack fails in the same way as a damaged clone, and the clone may hold the only copy of the ledger.
  if (!clone.is_sound(limits.stop)) throw;
  throw Failure(std::string(damage.what()) + "; the clone is sound, so check the Git host and any proxy before it");
}

void knock(Repository& clone, const Remote& remote, Access access, const Limits& limits) {
  run_session(clone, remote, limits, [access](Session& session, git_remote* handle) {
    connect(session, handle, access == Access::Push ? GIT_DIRECTION_PUSH : GIT_DIRECTION_FETCH);
    git_remote_disconnect(handle);
  });
}

PushResult push(Repository& clone, const Remote& remote, const Update& update, const Limits& limits) {
  const auto result = std::make_shared<PushResult>();
  run_session(clone, remote, limits, [result, update](Session& session, git_remote* handle) {
    *result = upload(session, handle, update);
    git_remote_disconnect(handle);
  });
  if (result->outcome == PushResult::Outcome::Done)
    clone.set_reference(tracking_ref(remote, update.branch), update.commit);
  return *result;
}

}  // namespace stackvend::git
