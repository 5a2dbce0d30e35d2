#include "render/base/text.hpp"
#include "render/kit/product.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

struct FrontendApp {
  std::string name;
  std::map<std::string, std::string> attributes, settings;
  Json fields = Json::object();
};

struct FrontendProfile {
  std::vector<FrontendApp> apps;
};

const Section<FrontendProfile>& frontend_section() {
  using namespace field;
  static const Section<FrontendProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list("frontendObservabilityProfiles", "The Faro apps that a stack gets.",
                object(
                    {nonempty("name", "What a request gives as spec.profile.").required(),
                     list("apps", "One that is taken off this list goes on accepting telemetry.",
                          object(passing_on(
                              &FrontendApp::fields,
                              {nonempty("name", "It is part of its child's name.").required().into(&FrontendApp::name),
                               list("allowedOrigins", "The sites that may send to it.", nonempty())
                                   .at_least(1)
                                   .required(),
                               map("extraLogAttributes", "Added to each log line. Give at least one.", text())
                                   .required()
                                   .into(&FrontendApp::attributes),
                               map("settings", "Such as combineLabData: \"0\". Give at least one.", text())
                                   .required()
                                   .into(&FrontendApp::settings)})))
                         .at_least(1)
                         .unique_by("name")
                         .required()
                         .into(&FrontendProfile::apps)}))
               .unique_by("name")}};
  return section;
}

struct FrontendObservability {
  std::string profile_name;
  FrontendProfile profile;
  std::optional<ProductHost> host;

  void render(Rendering& out) const {
    const std::optional<std::int64_t> stack_id = positive_integer(out.stack_id().value_or(""));
    const Gate open = out.require_references().as_holding();
    const Gate gate = open && Gate::holding(open.name, host && stack_id, {"the stack's ID"});
    for (const FrontendApp& app : profile.apps) {
      // No external name: the provider would read it as the app's number.
      const Child child{"app-" + app.name, &types::kFrontendApp, out.name() + "-" + app.name};
      out.want(child, gate, [&] {
        Json fields = app.fields;
        fields["stackId"] = *stack_id;
        return managed(host->organization_provider, std::move(fields));
      });
      const std::optional<std::string> id = out.look(child).fact(Fact::Id);
      out.show("apps").push_back({{"name", app.name}, {"id", id.value_or("")}});
      const std::string cause =
          "The provider may take an app that is missing for one that exists: make one of this name in Grafana, and it "
          "is adopted.";
      out.explain_failure(child, cause);
      if (!id) out.not_ready({false, "AppUnproven", "Waiting for " + name_of(child) + " to report an ID. " + cause});
    }
  }
};

Renderer admit_frontend(const Admission& in) {
  require_named_after_stack(in);
  auto request = in.spec.as<FrontendObservability>();
  request.host = admit_host(in);
  request.profile = in.policy.required_entry(frontend_section(), request.profile_name, in.findings, "spec.profile")
                        .value_or(FrontendProfile());
  for (const FrontendApp& app : request.profile.apps) {
    const auto warn = [&](const std::string& fault) {
      in.findings.warn("GrafanaRejects", "spec.profile", "its app " + in_quotes(app.name) + " " + fault,
                       "Ask the platform team to correct the profile.");
    };
    if (app.attributes.empty() || app.settings.empty())
      warn("has an empty map, which the provider drops and the API server then misses");
    for (const auto& [key, value] : app.settings)
      if (!matches(key, R"(^(combineLabData|geolocation\.(enabled|level|country_denylist))$)"))
        warn("has the setting " + in_quotes(key) + ", which the provider does not know");
  }
  return request;
}

}  // namespace

Kind frontend_observability_kind() {
  using namespace field;
  return {.name = "GrafanaFrontendObservability",
          .spec = object("spec", "The Faro apps of a platform profile. It is named after its stack.",
                         {stack_ref(),
                          short_name("profile", "An entry of the policy's frontendObservabilityProfiles.")
                              .required()
                              .into(&FrontendObservability::profile_name),
                          forbidden("appKey", "Remove it: Grafana assigns the key.").sensitive()}),
          .policy = {&frontend_section(), &organization_section()},
          .admit = admit_frontend};
}

}  // namespace stackvend
