#include "daemon/replies/forge.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <format>

#include "daemon/replies/dialects.hpp"
#include "render/base/text.hpp"
#include "render/base/url.hpp"
#include "store/documents.hpp"

namespace stackvend::replies {
namespace {

constexpr int kMostPages = 200;

// Empty if there is none.
std::string id_at(const Json& json, const char* pointer) {
  const Json id = value_at(json, pointer);
  return id.is_number_integer() ? id.dump() : "";
}

std::string filled(const char* form, const std::string& first, const std::string& second = "") {
  return absl::StrReplaceAll(form, {{"$0", first}, {"$1", second}});
}

// GitHub takes no character beyond the basic plane there.
std::string fitted_description(std::string text, std::size_t most) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() <= most ? text : text.substr(0, most - 3) + "...";
}

std::string remedy_for(int status, const Dialect& dialect) {
  if (status == 401) return "; check --forge-token-file";
  if (status == 403) return std::string("; the token needs ") + dialect.permissions;
  if (status == 404 || status / 100 == 3)
    return "; check --forge-url and --forge-repo, and that the token may see the repository";
  return "";
}

}  // namespace

store::Message message_of(const CommitStatus& status) {
  return {store::Channel::Forge, status.context + " on " + status.commit,
          store::to_text({{"commit", status.commit},
                          {"branch", status.branch},
                          {"context", status.context},
                          {"state", status.state},
                          {"description", status.description},
                          {"link", status.link}})};
}

store::Message message_of(const Comment& comment) {
  return {store::Channel::Forge, std::format("the comment on pull request {}", comment.pull),
          store::to_text({{"pull", comment.pull}, {"text", comment.text}})};
}

std::string shard_suffix(const SyncSettings& settings) {
  return settings.render.namespaces.empty() ? "" : "/" + split(settings.output_branch, '/').back();
}

Forge::Forge(ForgeSettings settings)
    : settings_(std::move(settings)),
      dialect_(dialect_of(settings_.product)),
      repository_path_(dialect_.names_repository_as_one_segment ? "/projects/" + percent_encode(settings_.repository)
                                                                : "/repos/" + settings_.repository),
      endpoint_(dialect_.between_writes) {}

Answer Forge::call(const std::string& method, const std::string& path, const Json& body,
                   const std::stop_token& stop) try {
  const std::string text = store::to_text(body);
  net::Request request{.url = settings_.url + path, .method = method, .headers = dialect_.headers, .stop = stop};
  request.headers.push_back(dialect_.authorization + git::read_token(settings_.credentials));
  if (!body.is_null()) request.post = {"application/json", text};
  return endpoint_.ask(std::move(request));
} catch (const git::Failure& failure) {
  throw Refusal(0, failure.what());
} catch (const Refusal& refusal) {
  if (refusal.status == 401 && settings_.credentials.issuer) settings_.credentials.issuer->forget();
  throw Refusal(refusal.status, refusal.what() + remedy_for(refusal.status, dialect_));
}

// By page number, since a link could lead the token to another host.
std::vector<Json> Forge::list(const std::string& path, const std::stop_token& stop) {
  std::vector<Json> all;
  for (int page = 1; page <= kMostPages; ++page) {
    const char joint = path.find('?') == std::string::npos ? '?' : '&';
    const Answer answer = call(
        "GET", std::format("{}{}{}{}&page={}", repository_path_, path, joint, dialect_.page_size, page), nullptr, stop);
    if (!answer.body.is_array())
      throw Refusal(0, "its answer is no list; check that --forge-url is the base of its API");
    all.insert(all.end(), answer.body.begin(), answer.body.end());
    if (!answer.has_next_page) break;
  }
  return all;
}

std::vector<OpenPull> Forge::open_pulls(const std::string& base, const std::stop_token& stop) {
  const auto& at = dialect_.pull;
  std::vector<OpenPull> pulls;
  for (const Json& each : list(filled(dialect_.open_pulls, percent_encode(base)), stop)) {
    const std::optional<std::int64_t> number = positive_integer(id_at(each, at.number));
    const std::string head = text_at(each, at.head);
    if (!number || text_at(each, at.base) != base || !matches(head, "^[0-9a-f]{40}$")) continue;
    // A fork that was deleted has no repository.
    const Json from = value_at(each, at.from_repository);
    const bool is_fork = from.is_null() || from != value_at(each, at.to_repository);
    if (is_fork && !settings_.plans_forks) continue;
    pulls.push_back({*number, text_at(each, "/title"), text_at(each, at.author), text_at(each, at.url), head,
                     is_fork ? "" : text_at(each, at.branch), filled(dialect_.head_ref, std::to_string(*number))});
  }
  return pulls;
}

void Forge::set_status(const CommitStatus& status, std::string& self, const std::stop_token& stop) try {
  Json body = {{"state", word_of(status.state, dialect_.states)},
               {dialect_.context_key, status.context},
               {"description", fitted_description(status.description, dialect_.longest_description)}};
  if (!status.link.empty()) body["target_url"] = status.link;
  if (dialect_.branch_key && !status.branch.empty()) body[dialect_.branch_key] = status.branch;
  const Answer answer = call("POST", repository_path_ + "/statuses/" + status.commit, body, stop);
  if (const std::string author = id_at(answer.body, dialect_.status_author); !author.empty()) self = author;
} catch (const Refusal& refusal) {
  // GitLab refuses to move a status to the state that it is in.
  if (refusal.status != 400 || !matches(refusal.what(), "Cannot transition status")) throw;
}

// Anyone can write a comment that starts like ours, and could then edit the plan in it. So the author counts too. An
// app, or a token of the least scope, may not ask who it is, and learns that from the status that it has set.
void Forge::put_comment(const Comment& comment, std::string& self, const std::stop_token& stop) {
  try {
    if (self.empty()) self = id_at(call("GET", "/user", nullptr, stop).body, "/id");
  } catch (const Refusal& refusal) {
    if (refusal.status / 100 != 4) throw;
  }
  const std::string comments = filled(dialect_.comments, std::to_string(comment.pull));
  const std::string marker = comment.text.substr(0, comment.text.find('\n'));
  const Json body = {{"body", comment.text}};
  for (const Json& each : list(comments, stop)) {
    const std::string text = text_at(each, "/body");
    if (!text.starts_with(marker) || (!self.empty() && id_at(each, dialect_.comment_author) != self)) continue;
    if (absl::StripAsciiWhitespace(text) != absl::StripAsciiWhitespace(comment.text))
      call(dialect_.edit_method,
           repository_path_ + filled(dialect_.one_comment, std::to_string(comment.pull), id_at(each, "/id")), body,
           stop);
    return;
  }
  const Answer answer = call("POST", repository_path_ + comments, body, stop);
  if (const std::string author = id_at(answer.body, dialect_.comment_author); !author.empty()) self = author;
}

void Forge::send(const store::Message& message, std::string& self, const std::stop_token& stop) {
  const Json json = Json::parse(message.body);
  if (json.contains("pull")) return put_comment({json.at("pull"), json.at("text")}, self, stop);
  set_status({json.at("commit"), json.at("branch"), json.at("context"), json.at("state"), json.at("description"),
              json.at("link")},
             self, stop);
}

}  // namespace stackvend::replies
