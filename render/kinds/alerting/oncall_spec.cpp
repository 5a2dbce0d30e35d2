#include "render/kinds/alerting/oncall.hpp"

#include "render/base/text.hpp"

namespace stackvend {
namespace alerting {
namespace {

Complaint check_shift_start(const std::string& start) {
  return parse_time(start + "Z") ? std::nullopt : Complaint("must be a real date and time");
}

Renderer admit_oncall(const Admission& in) {
  require_named_after_stack(in);
  auto oncall = in.spec.as<OnCall>();
  if (oncall.channel_id && oncall.channel_name)
    in.findings.error("InvalidValue", "spec.route.channelRef", "stands beside channelId", "Keep one of them.");
  if (in.accepted && !in.findings.failed() && in.accepted->as<OnCall>().rotation() != oncall.rotation())
    in.findings.warn(
        "RotationChanged", "spec.responders",
        "turns now go in the order " + join(oncall.rotation(), ", ") + ", which can change who is on call now",
        "Look at the schedule once this is applied.");
  in.details["rotation"] = oncall.rotation();
  return oncall;
}

void describe_receiver(const Spec& /*accepted*/, const Record& record, const Observation& /*observed*/,
                       Details& details) {
  if (const std::optional<Receiver> receiver = Receiver::in(record.memory))
    details.shown["alertReceiver"] = {
        {"integrationID", receiver->integration_id},
        {"stackName", record.stack},
        {"integrationType", word_of(receiver->type, kIntakes)},
        {receiver->type == Intake::Email ? "address" : "integrationName", receiver->target}};
}

Field oncall_schema() {
  using namespace field;
  return object(
      "spec", "A stack's weekly rotation, and the integration that pages it. It is named after its stack.",
      {stack_ref(),
       list(
           "responders", "Who takes turns. The order of this list counts for nothing.",
           object(
               {text("username", "An OnCall user.").between(1, 254).addressed().required().into(&Responder::username)}))
           .between(1, 20)
           .unique_by("username")
           .required()
           .into(&OnCall::responders),
       text("shiftStart", "When the first week starts, in UTC.")
           .matching("^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}$",
                     "the form 2030-01-07T09:00:00, with no zone")
           .checked(check_shift_start)
           .required()
           .into(&OnCall::shift_start),
       object("escalation", "Whom an alert pages.",
              {choice("finalStep", "Whoever is on call.", {"schedule"}).required(),
               object("scheduleRef", "The schedule.", {choice("name", "This request's own.", {"vended"}).required()})
                   .required()})
           .required(),
       object("route", "Which alerts page, and where else they are shown.",
              {choice("match", "Every alert.", {"all"}).required(),
               text("channelId", "A Slack channel.")
                   .matching(kSlackIdPattern, "a Slack ID such as C0123456789")
                   .into(&OnCall::channel_id),
               object("channelRef", "A Slack channel, in place of channelId.",
                      {text("name", "Its name.")
                           .matching(R"(^\S(.*\S)?$)", "a name with no space at either end")
                           .required()
                           .into(&OnCall::channel_name)})})
           .required(),
       choice(
           "integrationType",
           "How alerts come in; inbound_email if left out. With grafana_alerting, nothing that can page reaches Git.",
           {kIntakes.begin(), kIntakes.end()})
           .into(&OnCall::intake)});
}

}  // namespace
}  // namespace alerting

Kind oncall_kind() {
  using namespace alerting;
  return {.name = kOnCallKind,
          .noun = "OnCall",
          .spec = oncall_schema(),
          .admit = admit_oncall,
          .describe = describe_receiver,
          .lingering = [](const Spec& /*spec*/) {
            return std::vector<Lingering>{{"the rotation", true, "still pages", "Delete its integration in OnCall."}};
          }};
}

}  // namespace stackvend
