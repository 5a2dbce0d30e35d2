#include "render/kinds/git_sync/connection.hpp"
#include "render/kinds/git_sync/deletion.hpp"
#include "render/kinds/git_sync/key_rules.hpp"
#include "render/kinds/stack/profiles.hpp"

namespace stackvend {
namespace {

struct ConnectionRequest : Request {
  std::string name;
  std::string stack;
  GitConnection connection;
  SecretStore store;

  void draw(Blueprint& out) const override {
    ConnectionChildren children = connection_children(name);
    children.maker.deletion = children.connection.deletion = Deletion::WhenArmed;
    children.secure_value.deletion = Deletion::OnItsTurn;
    draw_connection(connection, children, store, stack, out.require_open_stack(), out);
  }
};

std::unique_ptr<Request> admit_connection(const Admission& in) {
  auto request = std::make_unique<ConnectionRequest>();
  request->name = in.id.name;
  request->stack = in.spec.at("stackRef").at("name");
  request->connection = decode_connection(in.spec);
  request->store = secret_store(in.policy, in.findings);
  check_git_key(request->connection.private_key.store_path, in.policy, in.findings, "spec.credential.remoteRef.key");
  return request;
}

}  // namespace

Kind provisioning_connection_kind() {
  std::vector<Field> fields = connection_fields();
  fields.insert(fields.begin(), field::stack_ref());
  return {.name = "GrafanaProvisioningConnection",
          .spec = field::object("spec", "A GitHub App that a stack's Git Sync signs in with.", std::move(fields)),
          .policy = {&secret_store_section(), &secret_prefix_section(), &git_key_prefix_section()},
          .admit = admit_connection,
          .describe = describe_connection,
          .deletion = connection_deletion_rules()};
}

}  // namespace stackvend
