#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

// What a bundle and a routing request share.
namespace stackvend::alerting {

// A bundle's rule names its own receiver.
struct Notification {
  std::string contact_point;
  std::vector<std::string> mute_timings;
  std::vector<std::string> group_by;
  Json fields = Json::object();
};

struct Query {
  std::string ref_id;
};

struct Rule {
  std::string uid;
  std::string condition;
  std::vector<Query> queries;
  std::string no_data_state = "NoData";
  std::string error_state = "Alerting";
  bool paused = false;
  std::optional<Notification> notification;
  Json fields = Json::object();
};

struct RuleGroup {
  std::string name;
  std::string folder;
  std::int64_t interval = 0;
  std::vector<Rule> rules;
};

// `notification` is the rule's notificationSettings.
Field rule_groups_field(bool needs_interval, Field notification);
Field matcher_field(const char* operator_key);
std::vector<Field> email_fields(Field addresses, double longest_message);
std::string rule_path(std::size_t group, std::size_t rule);

// `accepted` are those of the request as it was last accepted.
void check_rule_groups(const std::vector<RuleGroup>& groups, const std::vector<RuleGroup>& accepted,
                       const std::string& prefix, Findings& findings);
bool names_its_condition(const Rule& rule);
// For what Grafana rejects, and the examples that people start from have.
void warn_of_rejection(const std::string& field, const std::string& message, Findings& findings);
std::vector<Lingering> lingering_groups(const std::vector<RuleGroup>& groups);

Claim name_claim(const std::string& noun, const std::string& name, const Rendering& out);
// `prefix` goes before each name in Grafana. This claims the group and its rules.
Child claim_rule_group(const RuleGroup& group, const std::string& prefix, Rendering& out);
Json rule_group_fields(const RuleGroup& group, const std::string& prefix);

}  // namespace stackvend::alerting
