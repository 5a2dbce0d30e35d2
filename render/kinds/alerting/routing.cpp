#include <format>

#include "render/base/text.hpp"
#include "render/kinds/alerting/oncall.hpp"
#include "render/kinds/alerting/rule_groups.hpp"

namespace stackvend {
namespace alerting {
namespace {

struct Destination {
  std::string name;
  std::optional<Json> email;
  std::optional<std::string> oncall;
};

struct Branch {
  std::string contact_point;
  Json matchers;
  Json fields = Json::object();
};

struct Routing {
  std::vector<Destination> contact_points;
  std::string default_contact_point;
  std::vector<Branch> routes;
  std::vector<RuleGroup> groups;

  void render(Rendering& out) const {
    const Gate open = out.require(kStackKind);
    const std::string prefix = out.name() + "-routing-";

    Gate receiving = open;
    for (const Destination& each : contact_points) {
      const Child child = child_named(types::kContactPoint, "contact-point-" + each.name, out, prefix + each.name);
      out.claim(name_claim("contact point", prefix + each.name, out));
      out.want(child, each.oncall ? open && pager_gate(out) : open, [&] {
        Json fields = each.email ? Json{{"email", one(*each.email)}} : pager(out);
        fields["name"] = prefix + each.name;
        return clearable(std::move(fields), out);
      });
      receiving = receiving && out.when_ready("receivers ready", {&child}).as_holding();
    }
    const Child tree = child_named(types::kPolicyTree, "notification-policy", out, "notification-policy");
    out.want(tree, receiving, [&] { return clearable(tree_fields(prefix), out); });
    // A rule that came before the tree would notify Grafana's default receiver.
    for (const RuleGroup& group : groups)
      out.want(claim_rule_group(group, prefix, out), open && out.when_ready("routes in force", {&tree}), [&] {
        Json fields = rule_group_fields(group, prefix);
        fields["disableProvenance"] = false;
        return clearable(std::move(fields), out);
      });
  }

  static Gate pager_gate(const Rendering& out) {
    const Referred& oncall = out.referred(kOnCallKind);
    return Gate::holding(
        "pager proven", oncall.stands && Receiver::in(oncall.memory),
        {oncall.stands ? "the OnCall request " + oncall.id.name + " to prove its integration"
                       : "an OnCall request named " + oncall.id.name + ", which is missing or removed"});
  }

  // The integration's link is a credential, so only the provider ever sees it.
  static Json pager(const Rendering& out) {
    const Receiver receiver = Receiver::in(out.referred(kOnCallKind).memory).value();
    if (receiver.type == Intake::Email) return {{"email", one({{"addresses", one(receiver.target)}})}};
    const Json policy = {{"resolution", "Required"}, {"resolve", "Always"}};
    return {{"oncall", one({{"oncallIntegrationRef", {{"name", receiver.target}, {"policy", policy}}}})}};
  }

  Json tree_fields(const std::string& prefix) const {
    Json tree = {{"contactPoint", prefix + default_contact_point},
                 {"groupBy", Json::array({"alertname", "grafana_folder"})}};
    for (const Branch& route : routes) {
      tree["policy"].push_back(route.fields);
      tree["policy"].back().update({{"contactPoint", prefix + route.contact_point}, {"matcher", route.matchers}});
    }
    return tree;
  }
};

void check_contact_points(const Routing& routing, const Admission& in) {
  const auto require_declared = [&](const std::string& name, const std::string& field) {
    if (std::ranges::count(routing.contact_points, name, &Destination::name) == 0)
      in.findings.error("UnknownReference", field, in_quotes(name) + " is not among contactPoints",
                        "Correct the name, or add it there.");
  };
  require_declared(routing.default_contact_point, "spec.defaultContactPoint");
  for (std::size_t i = 0; i < routing.routes.size(); ++i)
    require_declared(routing.routes[i].contact_point, std::format("spec.routes[{}].contactPoint", i));
  for (std::size_t i = 0; i < routing.contact_points.size(); ++i) {
    const Destination& each = routing.contact_points[i];
    const std::string path = std::format("spec.contactPoints[{}]", i);
    if (each.name != routing.default_contact_point &&
        std::ranges::count(routing.routes, each.name, &Branch::contact_point) == 0)
      in.findings.error("UnusedContactPoint", path + ".name", "is neither the default nor named by a route",
                        "Add a route to it, or remove it.");
    if (each.oncall && *each.oncall != in.referent(kStackKind).id.name)
      in.findings.error("ForeignReference", path + ".onCallRef.name", "is not this stack's OnCall request",
                        "That has the name of the stack.");
  }
}

Renderer admit_routing(const Admission& in) {
  require_named_after_stack(in);
  auto routing = in.spec.as<Routing>();
  check_contact_points(routing, in);
  check_rule_groups(routing.groups, in.accepted ? in.accepted->as<Routing>().groups : routing.groups,
                    in.id.name + "-routing-", in.findings);
  for (std::size_t i = 0; i < routing.groups.size(); ++i)
    for (std::size_t k = 0; k < routing.groups[i].rules.size(); ++k)
      if (!names_its_condition(routing.groups[i].rules[k]))
        in.findings.error("UnknownReference", rule_path(i, k) + ".condition", "is the refId of none of the rule's data",
                          "Name one of them.");
  if (in.is_new)
    in.findings.warn(
        "ReplacesPolicyTree", "spec",
        "this replaces the stack's whole tree of notification policies, routes made by hand too, and locks it",
        "Put the routes that are still wanted into this request first.");
  return routing;
}

Field routing_schema() {
  using namespace field;
  Field addresses = list("addresses", "Its recipients.",
                         text()
                             .at_most(254)
                             .matching(R"(^([^<>]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$)", "a mail address")
                             .addressed())
                        .between(1, 20)
                        .distinct();
  Field destination =
      object("", "Give either email or onCallRef.",
             {dns_label("name", "Grafana has it after <slug>-routing-.").required().into(&Destination::name),
              object("email", "The mail that it sends.", email_fields(std::move(addresses), 16384))
                  .into(&Destination::email),
              object("onCallRef", "Pages the stack's rotation.",
                     {slug("name", "The stack's GrafanaOnCall.")
                          .required()
                          .refers_to(kOnCallKind)
                          .into(&Destination::oncall)})})
          .with_exactly_one_of({"email", "onCallRef"});
  Field route = object(
      passing_on(&Branch::fields,
                 {flag("continue", "Lets later routes match too."),
                  list("groupBy", "Labels.", text().between(1, 190)).at_most(20).distinct(),
                  text("groupWait", "Such as 30s.").at_most(64), text("groupInterval", "Such as 5m.").at_most(64),
                  text("repeatInterval", "Such as 4h.").at_most(64)},
                 {dns_label("name", "For readers of this file.").required(),
                  dns_label("contactPoint", "One of contactPoints.").required().into(&Branch::contact_point),
                  list("matchers", "All must match.", matcher_field("match"))
                      .between(1, 20)
                      .distinct()
                      .required()
                      .into(&Branch::matchers)}));
  return object("spec", "A stack's whole tree of notification policies. It is named after its stack.",
                {stack_ref(),
                 list("contactPoints", "Where alerts go.", std::move(destination))
                     .between(1, 20)
                     .unique_by("name")
                     .required()
                     .into(&Routing::contact_points),
                 dns_label("defaultContactPoint", "For the alerts that no route matches.")
                     .required()
                     .into(&Routing::default_contact_point),
                 list("routes", "The first that matches takes an alert.", std::move(route))
                     .at_most(100)
                     .unique_by("name")
                     .into(&Routing::routes),
                 rule_groups_field(true, forbidden("notificationSettings",
                                                   "Use routes, or put the rule into a GrafanaAlertingBundle."))
                     .into(&Routing::groups)});
}

}  // namespace
}  // namespace alerting

Kind alerting_routing_kind() {
  using namespace alerting;
  return {.name = "GrafanaAlertingRouting",
          .spec = routing_schema(),
          .admit = admit_routing,
          .lingering = [](const Spec& spec) { return lingering_groups(spec.as<Routing>().groups); }};
}

}  // namespace stackvend
