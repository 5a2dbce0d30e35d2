#pragma once

#include "daemon/cluster/api_client.hpp"
#include "daemon/doctor/doctor.hpp"
#include "daemon/doctor/needs.hpp"

namespace stackvend::doctor {

class ClusterChecks {
 public:
  ClusterChecks(const cluster::Connection& connection, const Report& report, std::stop_token stop)
      : credentials_(connection), report_(report), stop_(std::move(stop)) {}

  // Reports whether it answers. False if nothing more can be learnt from it.
  bool reach();
  const std::optional<std::string>& uid() const { return uid_; }
  void check(const Needs& needs);

 private:
  struct Answer {
    cluster::Reply reply;
    Json body;  // an empty object unless the answer is one
  };
  struct Program;

  Answer get(const std::string& path);
  Finding kind(const ResourceType& type);
  Finding store(const SecretStore& wanted, const std::string& space);
  Finding provider_config(const std::string& space, const std::string& name);
  Finding version(const Program& program);

  cluster::Credentials credentials_;
  const Report& report_;
  std::stop_token stop_;
  std::optional<std::string> uid_;
};

}  // namespace stackvend::doctor
