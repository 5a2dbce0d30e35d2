#include "render/base/text.hpp"
#include "render/kit/git_repository.hpp"

namespace stackvend {
namespace {

struct RepositoryRequest : Request {
  std::string name;
  std::string stack;
  GitRepository repository;

  void render(Rendering& out) const override {
    out.claim(repository_claim(repository.uid, stack));
    out.want(repository_child(name, repository), out.require_open_stack(),
             [&] { return repository_spec(repository, stack); });
  }
};

// Files that the schema allows keep working, though Grafana is expected to turn these down.
void warn_of_rejections(const Admission& in) {
  const Json& given = in.spec.at("repository");
  const auto warn = [&](bool applies, const std::string& field, const std::string& what, const char* remedy) {
    if (applies) in.findings.warn("GrafanaMayReject", "spec.repository." + field, "Grafana rejects " + what, remedy);
  };
  const std::string type = given.at("type"), uid = given.at("uid"), target = given.at("sync").at("target");
  warn(type == "local", "type", "the type local in Grafana Cloud", "Use a hosted repository.");
  warn(type == "git" && given.contains("pullRequest"), "pullRequest", "pull requests on the type git", "Remove it.");
  warn(matches(uid, "^(classic|sql|SQL|plugins|legacy|new|job|github|s3|gcs|file|create|update|delete)$"), "uid",
       "the reserved UID " + uid, "Choose another.");
  warn(target == "folder" && (uid.size() > 40 || uid.find('.') != std::string::npos), "uid",
       "a folder UID with a dot or over 40 characters, and " + uid + " becomes one", "Shorten it, and leave out dots.");
  const Json commit = given.value("commit", Json::object());
  for (const char* member : {"signerName", "signerEmail", "signingMethod"})
    warn(!commit.value(member, "").empty(), std::string("commit.") + member,
         "signing without a method and a signing key, and no key can be given here", "Remove it.");
  if (!in.record) return;
  const Json& before = in.record->spec.at("repository");
  warn(before.at("type") != type, "type", "a change of type", "Ask for a new repository, with another uid.");
  warn(before.at("sync").at("target") != target, "sync.target", "a change of target after the first sync",
       "Ask for a new repository, with another uid.");
}

std::unique_ptr<Request> admit_repository(const Admission& in) {
  const Json& given = in.spec.at("repository");
  auto request = std::make_unique<RepositoryRequest>();
  request->name = in.id.name;
  request->stack = in.spec.at("stackRef").at("name");
  request->repository = decode_repository(given, given.at("uid"), given.at("connectionRef").at("name"));
  if (!in.findings.failed()) warn_of_rejections(in);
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
  fields.insert(fields.begin(), {grafana_uid("uid", "The repository's UID in Grafana.").immutable(),
                                 object("connectionRef", "The connection that it signs in with.",
                                        {grafana_uid("name", "Its UID in Grafana: a connection request's name.")})
                                     .required()});
  return {.name = std::string(kRepositoryKind),
          .spec = object(
              "spec", "A part of a Git repository that a stack keeps in sync.",
              {stack_ref(),
               object("repository", "The repository, with one block that is named like its type.", std::move(fields))
                   .checked(check_type_block)
                   .required(),
               forbidden("dashboard",
                         "Remove it: content belongs to Git Sync or to Dashboard objects, "
                         "never both.")
                   .never_null()}),
          .admit = admit_repository};
}

}  // namespace stackvend
