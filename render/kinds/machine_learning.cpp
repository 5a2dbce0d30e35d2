#include <format>

#include "render/base/text.hpp"
#include "render/kit/retired.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

// A holiday, a forecast or an outlier detector.
struct MlEntry {
  std::string name;
  std::vector<std::string> holidays;
  Json algorithm;
  Json fields = Json::object();
};

struct MlProfile {
  std::int64_t most_running = 0;
  std::vector<MlEntry> holidays, jobs, detectors;
  std::vector<std::string> retired;

  std::int64_t running() const { return std::ssize(jobs) + std::ssize(detectors); }
};

Complaint check_ml_profile(const MlProfile& profile) {
  if (profile.running() > profile.most_running)
    return std::format("has {} jobs and detectors, and its maxRunningResources is {}", profile.running(),
                       profile.most_running);
  for (const MlEntry& job : profile.jobs)
    for (const std::string& holiday : job.holidays)
      if (std::ranges::count(profile.holidays, holiday, &MlEntry::name) == 0)
        return "has no holiday " + in_quotes(holiday) + ", which the job " + in_quotes(job.name) + " names";
  return std::nullopt;
}

Field ml_entries(const char* name, const char* description, std::vector<Field> passed_on,
                 std::vector<Field> others = {}) {
  using namespace field;
  passed_on.insert(passed_on.begin(),
                   nonempty("name", "It is part of its child's name.").required().into(&MlEntry::name));
  return list(name, description, object(passing_on(&MlEntry::fields, std::move(passed_on), std::move(others))))
      .unique_by("name");
}

std::vector<Field> ml_query_fields(std::vector<Field> more) {
  using namespace field;
  more.insert(more.begin(),
              {nonempty("datasourceUid", "The datasource that it reads.").required(),
               nonempty("metric", "The name of the metric that it writes.").required(),
               map("queryParams", "Its query, such as expr: up.", text()).required().checked([](const Json& query) {
                 return query.empty() ? Complaint("must not be empty") : std::nullopt;
               }),
               text("description", "For people."),
               integer("interval", "Seconds between points; 300 if left out.").at_least(1)});
  return more;
}

Field ml_algorithm_field() {
  using namespace field;
  return object("algorithm", "How it tells an outlier.",
                {choice("name", "dbscan needs config.", {"mad", "dbscan"}).required(),
                 number("sensitivity", "From 0 to 1.").between(0, 1).required(),
                 list("config", "For dbscan.",
                      object({number("epsilon", "The distance within a cluster.").at_least(0).required()}))
                     .between(1, 1)})
      .checked([](const Json& algorithm) {
        return text_at(algorithm, "/name") == "dbscan" && value_at(algorithm, "/config").is_null()
                   ? Complaint("must have config for dbscan")
                   : std::nullopt;
      });
}

const Section<MlProfile>& ml_section() {
  using namespace field;
  static const Section<MlProfile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field =
           list(
               "mlProfiles", "The forecasts and outlier detectors that a stack runs.",
               object("", "Correct the profile.",
                      {nonempty("name", "What a request gives as spec.profile.").required(),
                       integer("maxRunningResources", "The most jobs and detectors that it may have.")
                           .at_least(1)
                           .required()
                           .into(&MlProfile::most_running),
                       ml_entries("holidays", "Times that a forecast treats apart.",
                                  {text("description", "For people.").otherwise(""),
                                   list("customPeriods", "When it is.",
                                        object({text("name", "For people."), time("startTime", "Its start.").required(),
                                                time("endTime", "Its end.").required()}))
                                       .at_least(1)
                                       .required()})
                           .into(&MlProfile::holidays),
                       ml_entries("jobs", "Forecasts.",
                                  ml_query_fields({nonempty("datasourceType", "Such as prometheus.").required(),
                                                   integer("trainingWindow", "Seconds of history.").at_least(1),
                                                   map("customLabels", "For its metric.", text()),
                                                   map("hyperParams", "For its model.", text())}),
                                  {list("holidayRefs", "Names of this profile's holidays.", nonempty())
                                       .distinct()
                                       .into(&MlEntry::holidays)})
                           .into(&MlProfile::jobs),
                       ml_entries(
                           "outlierDetectors", "Each finds the series that behave unlike the rest.",
                           ml_query_fields(
                               {nonempty("datasourceType", "Such as prometheus.")
                                    .required()
                                    .demanded_form(
                                        "^(prometheus|loki|graphite|postgres|influxdb|elasticsearch|.+-datasource)$",
                                        "a type that outlier detection reads, such as prometheus")}),
                           {ml_algorithm_field().required().into(&MlEntry::algorithm)})
                           .into(&MlProfile::detectors),
                       retired_field().into(&MlProfile::retired)})
                   .checked(check_ml_profile))
               .unique_by("name")}};
  return section;
}

struct MachineLearning {
  std::string profile_name;
  MlProfile profile;

  void render(Rendering& out) const {
    const Gate open = out.require_references().as_holding();
    const auto want = [&](const ResourceType& type, const std::string& logical_name, const Gate& gate,
                          const Json& fields) {
      Child child = out.following_id(child_named(type, logical_name, out));
      out.want(child, gate, [&] { return clearable(fields, out); });
      return child;
    };
    std::map<std::string, Child> holidays;
    for (const MlEntry& each : profile.holidays)
      holidays[each.name] = want(types::kHoliday, "holiday-" + each.name, open, each.fields);
    for (const MlEntry& detector : profile.detectors) {
      Json fields = detector.fields;
      fields["algorithm"] = one(detector.algorithm);
      want(types::kOutlierDetector, "outlier-detector-" + detector.name, open, fields);
    }
    for (const MlEntry& job : profile.jobs) {
      Gate gate = open;
      Json fields = job.fields;
      for (const std::string& name : job.holidays) {
        const Child& holiday = holidays.at(name);
        gate = gate && Gate::on_id("holidays created", holiday, holiday.external_name.has_value());
        fields["holidays"].push_back(holiday.external_name.value_or(""));
      }
      want(types::kForecast, "job-" + job.name, gate, fields);
    }
    refuse_unretired(profile.retired, out);
    out.show("running") = {{"used", profile.running()}, {"max", profile.most_running}};
    out.note_use("jobs and detectors", profile.running(), static_cast<double>(profile.most_running));
  }
};

Renderer admit_ml(const Admission& in) {
  require_named_after_stack(in);
  auto request = in.spec.as<MachineLearning>();
  request.profile =
      in.policy.required_entry(ml_section(), request.profile_name, in.findings, "spec.profile").value_or(MlProfile());
  return request;
}

}  // namespace

Kind machine_learning_kind() {
  using namespace field;
  return {
      .name = "GrafanaML",
      .spec = object(
          "spec", "The forecasts, outlier detectors and holidays of a platform profile. It is named after its stack.",
          {stack_ref(), short_name("profile", "An entry of the policy's mlProfiles.")
                            .required()
                            .into(&MachineLearning::profile_name)}),
      .policy = {&ml_section()},
      .admit = admit_ml};
}

}  // namespace stackvend
