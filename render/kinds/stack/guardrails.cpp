// What the platform demands of every stack, or of all that have one usage.
#include "render/base/text.hpp"
#include "render/kinds/stack/stack.hpp"

namespace stackvend {
namespace {

// Grafana Cloud takes ten labels of this form, and three are ours.
constexpr const char* kLabelForm = "^[a-zA-Z0-9/._-]+$";
constexpr const char* kLabelFormInWords = "letters, digits and / . _ -";
constexpr int kMostLabels = 7;

Complaint check_label_key(const std::string& key) {
  if (key != "provisioner" && key != "usage" && key != "profile") return std::nullopt;
  return "must not be provisioner, usage or profile, which every stack has already";
}

}  // namespace

const Section<UsageRule>& usage_rule_section() {
  using namespace field;
  static const Section<UsageRule> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("usageRules", "What the stacks and rungs of a usage must have.",
                     object({nonempty("usage", "A stack's usage.").required(),
                             flag("requireSSO", "Whether sso.mode must be enforced.").into(&UsageRule::requires_sso),
                             list("allowedProfiles", "What spec.profile may be; anything if left out.", nonempty())
                                 .never_null()
                                 .into(&UsageRule::allowed_profiles)}))
                    .unique_by("usage")}};
  return section;
}

const Section<std::vector<std::string>>& required_labels_section() {
  using namespace field;
  static const Section<std::vector<std::string>> section{
      {.field =
           list("requiredLabels",
                "Keys that each stack request and ladder must have in metadata.labels. They are copied to the stack.",
                text("", "Choose another key.").matching(kLabelForm, kLabelFormInWords).checked(check_label_key))
               .at_most(kMostLabels)
               .distinct()}};
  return section;
}

void check_usage_rule(const Stack& stack, const Admission& in) {
  const auto rule = in.policy.entry(usage_rule_section(), stack.usage, in.findings, "spec.usage");
  if (!rule) return;
  if (rule->requires_sso && stack.sso_mode != SsoMode::Enforced)
    in.findings.error("SsoRequired", "spec.sso.mode", "a " + stack.usage + " stack must have single sign-on enforced",
                      "Add sso: {mode: enforced, profile: NAME}, with an entry of the policy's ssoProfiles.");
  if (rule->allowed_profiles && std::ranges::count(*rule->allowed_profiles, stack.profile) == 0)
    in.findings.error("ProfileNotAllowed", "spec.profile",
                      "a " + stack.usage + " stack may not have the profile " + in_quotes(stack.profile),
                      choose_from(stack.profile, *rule->allowed_profiles));
}

std::map<std::string, std::string> required_labels(const Admission& in) {
  std::map<std::string, std::string> labels;
  for (const std::string& key : in.policy.value(required_labels_section(), in.findings, "metadata.labels")
                                    .value_or(std::vector<std::string>())) {
    const std::string field = field_in("metadata.labels", key);
    const Node* given = in.labels ? in.labels->find(key) : nullptr;
    if (!given || given->is_null())
      in.findings.error("MissingLabel", field, "is required by the policy", "Add it under metadata.labels.");
    else if (!given->scalar.is_string())
      in.findings.error("InvalidLabel", field, "must be a string, but is " + std::string(describe_type(*given)),
                        "Give one value, in quotes.");
    else if (const auto value = given->scalar.get<std::string>(); !matches(value, kLabelForm))
      in.findings.error("InvalidLabel", field, in_quotes(value) + " cannot be a label in Grafana Cloud",
                        std::string("Use ") + kLabelFormInWords + ".");
    else
      labels.emplace(key, value);
  }
  return labels;
}

}  // namespace stackvend
