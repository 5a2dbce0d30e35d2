#pragma once

#include <chrono>
#include <mutex>

#include "web/options.hpp"

namespace stackvend {

class ClusterSource;

// Counts passes for the pages and the metrics. Any thread may call it.
class VitalsKeeper {
 public:
  VitalsKeeper(const ClusterSource* cluster, std::chrono::milliseconds poll);

  // `failure` is empty for a good one.
  void count_pass(const std::string& failure, std::chrono::duration<double> took);

  web::Vitals read();

 private:
  const ClusterSource* cluster_;
  std::mutex mutex_;
  web::Vitals vitals_;
};

}  // namespace stackvend
