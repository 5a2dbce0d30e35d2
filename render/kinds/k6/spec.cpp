#include "render/kinds/k6/project.hpp"

#include "render/base/url.hpp"
#include "render/input/fields/validate.hpp"

namespace stackvend::k6 {
namespace {

using namespace field;

Field zones(std::string name, std::string description) {
  return list(std::move(name), std::move(description), nonblank().between(1, 190)).at_most(100).distinct().required();
}

std::optional<std::string> check_host(const Json& url) {
  return is_plain_url(url.get<std::string>()) ? std::nullopt
                                              : std::optional<std::string>("must be a URL with a host name");
}

Field load_test() {
  Field url = text("url", "An https address without user information.")
                  .between(8, 2048)
                  .matching(R"(^https://[^/@\s?#]+(?:[/?#][^@\s]*)?$)", "an https address without @ or white space")
                  .checked(check_host)
                  .sensitive();
  return object(
      {dns_label("name", "Its identity: renaming deletes one test and creates another.").required(),
       object("workload", "What each virtual user does.",
              {object("httpGet", "One GET after another, with no pause.", {std::move(url).required()}).required()})
           .required(),
       integer("vus", "Virtual users, up to the profile's vuMaxPerTest.").between(1, 1'000'000).required(),
       integer("browserVus", "Only 0 is supported.").between(0, 0).otherwise(0),
       integer("durationSeconds", "Up to the profile's durationMaxPerTest.").between(1, 31'536'000).required(),
       zones("loadZones", "Some of allowedLoadZones, which share the load evenly; [] for k6's default public zone."),
       text("k6Version", "A major version, in quotes. Needs provider v2.14.0.")
           .between(1, 16)
           .matching("^[0-9]+$", "digits only"),
       forbidden("script", "Scripts are generated, so that the caps hold. Give workload.httpGet.url instead.")});
}

std::optional<std::string> check_repetition(const Json& schedule) {
  if (schedule.contains("cron") && schedule.contains("recurrenceRule"))
    return "may not have both cron and recurrenceRule";
  return std::nullopt;
}

Field schedule() {
  return object(
             "", "Give cron or recurrenceRule; with neither, it runs once.",
             {dns_label("name", "Its identity.").required(),
              dns_label("loadTest", "A test of this request. A test has at most one schedule.").required(),
              field::time("starts", "The first run.").required(),
              object("cron", "Repeats by a cron expression.",
                     {nonblank("schedule", "Five fields, or a word such as @daily.").required(),
                      nonblank("timezone", "Such as UTC.").required()}),
              object("recurrenceRule", "Repeats at a fixed interval.",
                     {choice("frequency", "The unit.", {"HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"}).required(),
                      integer("interval", "Units between runs.").at_least(1),
                      integer("count", "How many runs.").at_least(1), field::time("until", "No run after this."),
                      list("byday", "For WEEKLY, the days.", choice("", "", {"MO", "TU", "WE", "TH", "FR", "SA", "SU"}))
                          .at_most(7)
                          .distinct()})})
      .checked(check_repetition);
}

Schedule decode_schedule(const Json& json) {
  Schedule result{json.at("name"), json.at("loadTest"), json};
  result.timing.erase("name");
  result.timing.erase("loadTest");
  if (json.contains("cron")) result.cron = json["cron"].at("schedule").get<std::string>();
  if (const Json rule = json.value("recurrenceRule", Json::object()); !rule.value("byday", Json::array()).empty())
    result.has_days_but_is_not_weekly = rule.at("frequency") != "WEEKLY";
  return result;
}

Field cap(std::string name, std::string description) {
  const auto above_zero = [](const Json& value) {
    return value > 0 ? std::nullopt : std::optional<std::string>("must be above 0");
  };
  return number(std::move(name), std::move(description)).checked(above_zero).required();
}

}  // namespace

Field project_schema() {
  return object(
      "spec", "A k6 project within the platform's caps, with its load tests and schedules.",
      {stack_ref(), text("grafanaUser", "The Grafana user that k6 is installed as.").between(3, 254).required(),
       short_name("usage", "The stack's usage. Required once there is a test or schedule.").immutable_once_set(),
       zones("allowedLoadZones", "The private zones that the project may use, out of the profile's; [] for none."),
       list("loadTests", "Taking one off the list deletes it in k6.", load_test())
           .at_most(100)
           .unique_by("name")
           .otherwise(Json::array()),
       list("schedules", "Taking one off the list deletes it in k6.", schedule())
           .at_most(100)
           .unique_by("name")
           .otherwise(Json::array())});
}

ProjectSpec decode_project(const Json& validated) {
  ProjectSpec spec{validated.at("stackRef").at("name"), validated.at("grafanaUser"),
                   optional_at<std::string>(validated, "usage"), validated.at("allowedLoadZones")};
  for (const Json& json : validated.at("loadTests"))
    spec.tests.push_back({json.at("name"), json.at("workload").at("httpGet").at("url"), json.at("vus"),
                          std::chrono::seconds(json.at("durationSeconds").get<std::int64_t>()), json.at("loadZones"),
                          optional_at<std::string>(json, "k6Version")});
  for (const Json& json : validated.at("schedules")) spec.schedules.push_back(decode_schedule(json));
  return spec;
}

const Section<Limits>& limits_section() {
  static const Section<Limits> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("k6LimitProfiles", "The caps of k6 projects, by their stack's usage.",
                     object({nonempty("usage", "A stack's usage.").required(),
                             cap("vuhMaxPerMonth",
                                 "Virtual-user hours a month for each project. k6 enforces it at run time."),
                             cap("vuMaxPerTest", "Virtual users in one test."),
                             cap("vuBrowserMaxPerTest", "Browser virtual users in one test."),
                             cap("durationMaxPerTest", "Seconds that one test may run."),
                             list("allowedLoadZones", "The private zones that projects may use.", text())
                                 .otherwise(Json::array())}))
                    .unique_by("usage")},
      [](const Json& json) {
        return Limits{json.at("vuhMaxPerMonth"), json.at("vuMaxPerTest"), json.at("vuBrowserMaxPerTest"),
                      json.at("durationMaxPerTest"), json.at("allowedLoadZones")};
      }};
  return section;
}

}  // namespace stackvend::k6
