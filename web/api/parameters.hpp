#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/queries.hpp"
#include "web/http/http.hpp"

namespace stackvend::web::api {

// Reads the query of a list route. Read every parameter that the route takes, then ask for the refusal.
// An empty filter counts as absent, because that is what a dashboard sends for a variable that is not set.
class Parameters {
 public:
  explicit Parameters(const Request& request) : request_(request) {}

  std::optional<std::string> text(const std::string& name);
  std::optional<std::string> one_of(const std::string& name, std::span<const std::string_view> words);
  std::optional<store::Time> time(const std::string& name);
  // namespace, kind and name
  store::RequestFilter requests();
  std::int64_t limit();
  std::optional<std::int64_t> sequence_cursor();
  std::optional<store::RequestId> request_cursor();

  // For a bad value, or a parameter that nobody read: a mistyped filter must not pass for no filter.
  std::optional<Response> refusal() const;

 private:
  const Request& request_;
  std::vector<std::string> known_;
  std::optional<std::string> fault_;
};

// What request_cursor reads. It needs no escaping in a URL.
std::string cursor_after(const store::RequestId& id);

}  // namespace stackvend::web::api
