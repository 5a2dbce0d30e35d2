#include <array>

#include "render/kit/pipeline.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

constexpr std::array kLabels = {"team", "cost-centre", "environment"};

struct AttributionProfile {
  std::vector<std::string> matchers;
  std::map<std::string, std::string> labels;
};

Complaint check_labels(const std::map<std::string, std::string>& labels) {
  for (const char* label : kLabels)
    if (!labels.contains(label) || labels.at(label).empty()) return std::string("must give ") + label + " a value";
  return std::nullopt;
}

const Section<AttributionProfile>& profile_section() {
  using namespace field;
  static const Section<AttributionProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("fleetPipelineProfiles", "Attribution labels for Fleet Management pipelines.",
                     object({nonempty("name", "What a request gives as spec.profile.").required(),
                             list("matchers", "Which collectors get the pipeline.", nonempty().demanded(check_matcher))
                                 .at_least(1)
                                 .required()
                                 .into(&AttributionProfile::matchers),
                             map("labels", "Give team, cost-centre and environment; other labels are ignored.", text())
                                 .checked(check_labels)
                                 .required()
                                 .into(&AttributionProfile::labels)}))
                    .unique_by("name")}};
  return section;
}

// A JSON string is also a valid Alloy string.
std::string alloy_configuration(const AttributionProfile& profile) {
  std::string text = "otelcol.processor.attributes \"enforce_attribution\" {\n";
  for (const char* label : kLabels)
    text += "  action {\n    key = " + Json(label).dump() +
            "\n    action = \"upsert\"\n    value = " + Json(profile.labels.at(label)).dump() + "\n  }\n";
  // Alloy loads no processor without this block.
  return text + "  output {}\n}";
}

struct FleetPipelines {
  std::string profile_name;
  AttributionProfile profile;

  void render(Rendering& out) const {
    const Child child{"attribution-pipeline", &types::kPipeline, out.name() + "-attribution",
                      out.name() + "-attribution"};
    out.want(child, out.require_references(), [&] {
      return managed(out.stack(), pipeline(child.name, "ALLOY", alloy_configuration(profile), profile.matchers));
    });
  }
};

Renderer admit_pipelines(const Admission& in) {
  auto request = in.spec.as<FleetPipelines>();
  request.profile = in.policy.required_entry(profile_section(), request.profile_name, in.findings, "spec.profile")
                        .value_or(AttributionProfile());
  return request;
}

}  // namespace

Kind fleet_pipelines_kind() {
  using namespace field;
  return {.name = "GrafanaFleetPipelines",
          .spec = object("spec", "A Fleet Management pipeline with the platform's attribution labels.",
                         {stack_ref(), short_name("profile", "An entry of the policy's fleetPipelineProfiles.")
                                           .required()
                                           .into(&FleetPipelines::profile_name)}),
          .policy = {&profile_section()},
          .admit = admit_pipelines};
}

}  // namespace stackvend
