#include "render/kit/git_repository.hpp"

#include "render/kit/git_connection.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

using namespace field;

std::vector<std::string> type_names() { return {"local", "github", "githubEnterprise", "git", "bitbucket", "gitlab"}; }

Field path() { return text("path", "The directory that holds the content.").between(1, 1024).required(); }

Field hosted(const std::string& type, std::vector<Field> more = {}) {
  more.insert(more.begin(), {safe_url("url", "The repository.").required(),
                             text("branch", "The branch to follow.").between(1, 255).required(), path()});
  return object(type, "Where the content is, for the type " + type + ".", std::move(more));
}

Field previews() { return flag("generateDashboardPreviews", "Whether pull requests get previews."); }
Field token_user() { return text("tokenUser", "The user that the token belongs to.").between(1, 255).required(); }
Field enforce() { return flag("enforceTemplate", "Whether users must keep to the template."); }

Field sync_field() {
  const auto not_instance = [](const std::string& target) -> Complaint {
    if (target != "instance") return std::nullopt;
    return "must not be instance, which would take over all of the stack's content";
  };
  return object("sync", "How Grafana pulls.",
                {flag("enabled", "Whether it pulls at all.").required(),
                 text("target", "Use folder or folderless.")
                     .matching("^(folder|folderless|instance)$", "folder or folderless")
                     .checked(not_instance)
                     .required()
                     .into(&GitRepository::sync_target),
                 integer("intervalSeconds", "The time between pulls.").at_least(1).required()})
      .required();
}

Field commit_field() {
  return object(
      "commit", "Commits that Grafana makes.",
      {text("signerName", "The signer's name.").at_most(255).into(&GitRepository::signer_name),
       text("signerEmail", "The signer's address.").at_most(254).addressed().into(&GitRepository::signer_email),
       choice("signingMethod", "How they are signed.", {"gpg", "ssh", "smime", ""})
           .into(&GitRepository::signing_method),
       text("smimeCertificate", "The public certificate, for smime.").at_most(32768),
       text("singleResourceMessageTemplate", "The message of a commit.").at_most(1024), enforce()});
}

Field secure_field() {
  std::vector<Field> refused;
  for (const char* name : {"token", "webhookSecret", "commitSigningKey"})
    refused.push_back(
        forbidden(name, "Remove it, and replace the secret if it was real. The connection holds the credential.")
            .never_null());
  return object("secure", "Accepted only when empty.", std::move(refused)).into(&GitRepository::secure);
}

}  // namespace

std::vector<Field> repository_fields() {
  std::vector<Field> fields = {
      text("title", "The repository's name in Grafana.").between(1, 190).required(),
      text("description", "What it holds.").at_most(1024),
      choice("type", "The kind of Git host. Give the block of the same name.", type_names())
          .required()
          .into(&GitRepository::type),
      object("local", "Where the content is, for the type local.", {path()}),
      hosted("github", {previews()}),
      hosted("githubEnterprise", {safe_url("serverUrl", "The server.").required(), previews()}),
      hosted("git", {token_user()}),
      hosted("bitbucket", {token_user()}),
      hosted("gitlab"),
      sync_field(),
      list("workflows", "How Grafana may write back; [] makes it read-only.", choice("", "", {"write", "branch"}))
          .distinct()
          .required(),
      object("branch", "Branches that Grafana makes.", {text("nameTemplate", "Their names.").at_most(1024), enforce()}),
      object("pullRequest", "Pull requests that Grafana opens.",
             {text("titleTemplate", "Their titles.").at_most(1024), enforce()})
          .into(&GitRepository::pull_request),
      commit_field(),
      object("webhook", "The webhook that Grafana registers.", {safe_url("baseUrl", "Its address.").required()}),
  };
  for (Field& setting : fields) std::move(setting).passed_on_in(&GitRepository::settings);
  fields.push_back(secure_field());
  fields.push_back(
      integer("secureVersion", "Passed on, without effect.").at_least(1).into(&GitRepository::secure_version));
  return fields;
}

Complaint check_type_block(const GitRepository& repository) {
  const std::string& type = repository.type;
  for (const std::string& block : type_names())
    if (repository.settings.contains(block) != (block == type))
      return "must have the block " + type + ", which its type names, and that of no other type";
  return std::nullopt;
}

Child repository_child(const std::string& name, const GitRepository& repository) {
  return {"repository", &types::kRepository, name, repository.uid};
}

Json repository_spec(const GitRepository& repository, const std::string& provider_config) {
  Json fields = {{"metadata", {{"uid", repository.uid}}}, {"spec", repository.settings}};
  fields["spec"]["connection"]["name"] = repository.connection;
  if (repository.secure) fields["secure"] = Json::object();
  if (repository.secure_version) fields["secureVersion"] = *repository.secure_version;
  return managed(provider_config, std::move(fields));
}

Claim repository_claim(const std::string& uid, const std::string& stack) {
  return {"Git Sync repository " + uid + " on stack " + stack};
}

}  // namespace stackvend
