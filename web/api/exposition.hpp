#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stackvend::web::metrics {

using Labels = std::vector<std::pair<std::string_view, std::string_view>>;

// Writes Prometheus's text format. A sample belongs to the metric that was begun last.
class Exposition {
 public:
  // Each name gets the prefix stackvend_.
  void gauge(std::string_view name, std::string_view help) { begin(name, "gauge", help); }
  void counter(std::string_view name, std::string_view help) { begin(name, "counter", help); }
  void histogram(std::string_view name, std::string_view help) { begin(name, "histogram", help); }

  // `suffix` is for the parts of a histogram.
  void sample(double value, const Labels& labels = {}, std::string_view suffix = "");

  std::string text() && { return std::move(text_); }

 private:
  void begin(std::string_view name, std::string_view type, std::string_view help);

  std::string name_;
  std::string text_;
};

}  // namespace stackvend::web::metrics
