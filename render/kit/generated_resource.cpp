#include "render/kit/generated_resource.hpp"

#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

Json maker_spec(const Identity& request, const Child& generated, const GeneratedSpec& spec) {
  const std::string provider =
      template_object({{"kind", template_literal("ProviderConfig")}, {"name", template_literal(spec.provider_config)}});
  // The policies come first, where protect_generated finds them. The provider adds an empty initProvider to whatever
  // it updates, and External Secrets would take that away again for ever.
  const std::string literal = template_object({{"managementPolicies", generated_policies(false)},
                                               {"providerConfigRef", provider},
                                               {"forProvider", spec.for_provider},
                                               {"initProvider", "{}"}});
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
  out.want(generated, Gate::holding(gate.name, rendered, gate.blocker.value_or(Blocker())),
           [] { return Json::object(); });
}

}  // namespace stackvend
