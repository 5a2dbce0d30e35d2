#include "render/kinds/k6/project.hpp"

#include <cmath>

#include "render/base/url.hpp"

namespace stackvend::k6 {
namespace {

using namespace field;

Field zones(std::string name, std::string description) {
  return list(std::move(name), std::move(description), nonblank().between(1, 190)).at_most(100).distinct().required();
}

Complaint check_int32(double value) {
  return value == std::trunc(value) && value <= INT32_MAX ? std::nullopt
                                                          : Complaint("must be a whole number up to 2147483647");
}

Complaint check_host(const std::string& url) {
  return is_plain_url(url) ? std::nullopt : std::optional<std::string>("must be a URL with a host name");
}

Field load_test() {
  Field url = text("url", "An https address without user information.")
                  .between(8, 2048)
                  .matching(R"(^https://[^/@\s?#]+(?:[/?#][^@\s]*)?$)", "an https address without @ or white space")
                  .checked(check_host)
                  .sensitive()
                  .into(&LoadTest::url);
  return object(
      {dns_label("name", "Its identity: renaming deletes one test and creates another.")
           .required()
           .into(&LoadTest::name),
       object("workload", "What each virtual user does.",
              {object("httpGet", "One GET after another, with no pause.", {std::move(url).required()}).required()})
           .required(),
       integer("vus", "Virtual users, up to the profile's vuMaxPerTest.")
           .between(1, 1'000'000)
           .required()
           .into(&LoadTest::vus),
       integer("browserVus", "Only 0 is supported.").between(0, 0).otherwise(0),
       integer("durationSeconds", "Up to the profile's durationMaxPerTest.")
           .between(1, 31'536'000)
           .required()
           .into(&LoadTest::duration),
       zones("loadZones", "Some of allowedLoadZones, which share the load evenly; [] for k6's default public zone.")
           .into(&LoadTest::zones),
       text("k6Version", "A major version, in quotes. Needs provider v2.14.0.")
           .between(1, 16)
           .matching("^[0-9]+$", "digits only")
           .into(&LoadTest::k6_version),
       forbidden("script", "Scripts are generated, so that the caps hold. Give workload.httpGet.url instead.")});
}

Complaint check_repetition(const Schedule& schedule) {
  if (schedule.cron && schedule.frequency) return "may not have both cron and recurrenceRule";
  return std::nullopt;
}

Field schedule() {
  return object(
             "", "Give cron or recurrenceRule; with neither, it runs once.",
             {dns_label("name", "Its identity.").required().into(&Schedule::name),
              dns_label("loadTest", "A test of this request. A test has at most one schedule.")
                  .required()
                  .into(&Schedule::load_test),
              field::time("starts", "The first run.").required().passed_on_in(&Schedule::timing),
              object("cron", "Repeats by a cron expression.",
                     {nonblank("schedule", "Five fields, or a word such as @daily.").required().into(&Schedule::cron),
                      nonblank("timezone", "Such as UTC.").required()})
                  .passed_on_in(&Schedule::timing),
              object("recurrenceRule", "Repeats at a fixed interval.",
                     {choice("frequency", "The unit.", {"HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"})
                          .required()
                          .into(&Schedule::frequency),
                      integer("interval", "Units between runs.").at_least(1).demanded(check_int32),
                      integer("count", "How many runs.").at_least(1).demanded(check_int32),
                      field::time("until", "No run after this."),
                      list("byday", "For WEEKLY, the days.", choice("", "", {"MO", "TU", "WE", "TH", "FR", "SA", "SU"}))
                          .at_most(7)
                          .distinct()
                          .into(&Schedule::days)})
                  .passed_on_in(&Schedule::timing)})
      .checked(check_repetition);
}

Field cap(std::string name, std::string description) {
  const auto above_zero = [](double value) {
    return value > 0 ? std::nullopt : std::optional<std::string>("must be above 0");
  };
  return number(std::move(name), std::move(description)).checked(above_zero).demanded(check_int32).required();
}

}  // namespace

Field project_schema() {
  return object(
      "spec", "A k6 project within the platform's caps, with its load tests and schedules.",
      {stack_ref(),
       text("grafanaUser", "The Grafana user that k6 is installed as.")
           .between(3, 254)
           .addressed()
           .required()
           .into(&Project::grafana_user),
       short_name("usage", "The stack's usage. Required once there is a test or schedule.")
           .immutable_once_set()
           .into(&Project::usage),
       zones("allowedLoadZones", "The private zones that the project may use, out of the profile's; [] for none.")
           .into(&Project::zones),
       list("loadTests", "Taking one off the list deletes it in k6.", load_test())
           .at_most(100)
           .unique_by("name")
           .otherwise(Json::array())
           .into(&Project::tests),
       list("schedules", "Taking one off the list deletes it in k6.", schedule())
           .at_most(100)
           .unique_by("name")
           .otherwise(Json::array())
           .into(&Project::schedules)});
}

const Section<Limits>& limits_section() {
  static const Section<Limits> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list(
               "k6LimitProfiles", "The caps of k6 projects, by their stack's usage.",
               object({nonempty("usage", "A stack's usage.").required(),
                       cap("vuhMaxPerMonth", "Virtual-user hours a month for each project. k6 enforces it at run time.")
                           .into(&Limits::vu_hours_per_month),
                       cap("vuMaxPerTest", "Virtual users in one test.").into(&Limits::vus_per_test),
                       cap("vuBrowserMaxPerTest", "Browser virtual users in one test.")
                           .into(&Limits::browser_vus_per_test),
                       cap("durationMaxPerTest", "Seconds that one test may run.").into(&Limits::seconds_per_test),
                       list("allowedLoadZones", "The private zones that projects may use.", text())
                           .otherwise(Json::array())
                           .into(&Limits::zones)}))
               .unique_by("usage")}};
  return section;
}

}  // namespace stackvend::k6
