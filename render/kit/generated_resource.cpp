#include "render/kit/generated_resource.hpp"

#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

// External Secrets writes the whole spec again at each refresh, and would undo late initialization for ever.
std::string policies(bool permits_delete) { return permits_delete ? R"(["*"])" : R"(["Create","Observe","Update"])"; }

Json maker_spec(const Identity& request, const Child& generated, const GeneratedSpec& spec) {
  const std::string provider =
      template_object({{"kind", template_literal("ProviderConfig")}, {"name", template_literal(spec.provider_config)}});
  // The policies come first, where protect_generated finds them.
  const std::string literal = template_object(
      {{"managementPolicies", policies(false)}, {"providerConfigRef", provider}, {"forProvider", spec.for_provider}});
  Json result = external_secret(spec.store, generated.name, spec.values);
  result["target"]["manifest"] = {{"apiVersion", generated.type->api_version()}, {"kind", generated.type->kind}};
  Json& form = result["target"]["template"];
  form["engineVersion"] = "v2";
  form["metadata"]["labels"]["app.kubernetes.io/managed-by"] = "stackvend";
  form["metadata"]["annotations"] = {{"stackvend/request", request.kind + "/" + request.name},
                                     {"stackvend/child", generated.logical_name}};
  form["templateFrom"] = one({{"target", "spec"}, {"literal", literal}});
  return result;
}

}  // namespace

void want_generated(const Child& maker, const Child& generated, const Gate& gate, Rendering& out,
                    const GeneratedSpec& spec) {
  bool rendered = false;
  out.want(maker, gate, [&] {
    rendered = true;
    return maker_spec(out.surroundings().id, generated, spec);
  });
  out.want(generated, Gate::holding(gate.name, rendered, gate.blocker.value_or("")), [] { return Json::object(); });
}

void protect_generated(Json& spec, bool permits_delete, int epoch) {
  if (!spec.contains(Json::json_pointer("/target/manifest"))) return;
  Json& form = spec["target"]["template"];
  form["metadata"]["annotations"]["stackvend/lifecycle-epoch"] = std::to_string(epoch);
  auto& literal = form["templateFrom"][0]["literal"].get_ref<std::string&>();
  const std::size_t start = literal.find('[');
  literal.replace(start, literal.find(']') + 1 - start, policies(permits_delete));
}

}  // namespace stackvend
