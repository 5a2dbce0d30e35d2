#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/kit/product.hpp"

namespace stackvend::integrations {

// An AWS account, an Azure credential or an integration.
struct Installed {
  std::string name;
  Json fields = Json::object();
};

struct Profile {
  std::string usage;
  std::int64_t most_jobs = 0;
  std::int64_t shortest_interval = 0;
  std::vector<Installed> aws_accounts, azure_credentials, integrations;
};

struct Service {
  std::optional<Json> metrics;
  Json fields = Json::object();
};

struct Authentication {
  enum class Method { Basic, Bearer } method = Method::Basic;
  std::optional<std::string> username;
  Json secret;
};

struct ScrapeJob {
  std::string name;
  enum class Type { Cloudwatch, ResourceMetadata, MetricsEndpoint } type = Type::Cloudwatch;
  std::int64_t interval = 0;
  std::optional<std::string> account;
  std::optional<std::vector<Service>> services;
  std::optional<std::string> url;
  std::optional<Authentication> authentication;

  bool is_on_aws() const { return type != Type::MetricsEndpoint; }
};

inline constexpr std::array kJobTypes = {"cloudwatch", "resourceMetadata", "metricsEndpoint"};

struct CloudIntegrations {
  std::string profile_name;
  std::vector<ScrapeJob> jobs;
  Profile profile;
  std::optional<ProductHost> host;

  void render(Rendering& out) const;
};

}  // namespace stackvend::integrations
