#include "render/base/text.hpp"
#include "render/kit/git_repository.hpp"
#include "render/kit/stack.hpp"

namespace stackvend {
namespace {

struct RepositoryRequest {
  GitRepository repository;

  void render(Rendering& out) const {
    out.claim(repository_claim(repository.uid, out.stack()));
    out.want(repository_child(out.name(), repository), out.require_references(),
             [&] { return repository_spec(repository, out.stack()); });
  }
};

// Files that the schema allows keep working, though Grafana is expected to turn these down.
void warn_of_rejections(const GitRepository& given, const Admission& in) {
  const auto warn = [&](bool applies, const std::string& field, const std::string& what, const char* remedy) {
    if (applies) in.findings.warn("GrafanaMayReject", "spec.repository." + field, "Grafana rejects " + what, remedy);
  };
  const std::string &type = given.type, &uid = given.uid, &target = given.sync_target;
  warn(type == "local", "type", "the type local in Grafana Cloud", "Use a hosted repository.");
  warn(type == "git" && given.pull_request, "pullRequest", "pull requests on the type git", "Remove it.");
  warn(matches(uid, "^(classic|sql|SQL|plugins|legacy|new|job|github|s3|gcs|file|create|update|delete)$"), "uid",
       "the reserved UID " + uid, "Choose another.");
  warn(target == "folder" && (uid.size() > 40 || uid.find('.') != std::string::npos), "uid",
       "a folder UID with a dot or over 40 characters, and " + uid + " becomes one", "Shorten it, and leave out dots.");
  for (const auto& [member, value] : {std::pair("signerName", given.signer_name),
                                      {"signerEmail", given.signer_email},
                                      {"signingMethod", given.signing_method}})
    warn(!value.empty(), std::string("commit.") + member,
         "signing without a method and a signing key, and no key can be given here", "Remove it.");
  if (!in.accepted) return;
  const GitRepository before = in.accepted->as<RepositoryRequest>().repository;
  warn(before.type != type, "type", "a change of type", "Ask for a new repository, with another uid.");
  warn(before.sync_target != target, "sync.target", "a change of target after the first sync",
       "Ask for a new repository, with another uid.");
}

Renderer admit_repository(const Admission& in) {
  auto request = in.spec.as<RepositoryRequest>();
  if (!in.findings.failed()) warn_of_rejections(request.repository, in);
  return request;
}

Field grafana_uid(std::string name, std::string description) {
  return field::text(std::move(name), std::move(description))
      .between(1, 190)
      .matching("^[a-zA-Z0-9._-]+$", "letters, digits, dots, underscores and hyphens")
      .required();
}

}  // namespace

Kind provisioning_repository_kind() {
  using namespace field;
  std::vector<Field> fields = repository_fields();
  fields.insert(
      fields.begin(),
      {grafana_uid("uid", "The repository's UID in Grafana.").immutable().into(&GitRepository::uid),
       object(
           "connectionRef", "The connection that it signs in with.",
           {grafana_uid("name", "Its UID in Grafana: a connection request's name.").into(&GitRepository::connection)})
           .required()});
  return {.name = std::string(kRepositoryKind),
          .spec = object(
              "spec", "A part of a Git repository that a stack keeps in sync.",
              {stack_ref(),
               object("repository", "The repository, with one block that is named like its type.", std::move(fields))
                   .checked(check_type_block)
                   .required()
                   .into(&RepositoryRequest::repository),
               forbidden("dashboard",
                         "Remove it: content belongs to Git Sync or to Dashboard objects, "
                         "never both.")
                   .never_null()}),
          .admit = admit_repository};
}

}  // namespace stackvend
