#include "web/pages/paging.hpp"

#include <format>
#include <limits>

namespace stackvend::web::pages {
namespace {

std::optional<std::int64_t> chosen_number(const Request& request, const std::string& name) {
  if (!chosen(request, name)) return std::nullopt;
  return request.number(name, 1, std::numeric_limits<std::int64_t>::max());
}

Json link_view(const char* label, const std::string& link, const std::string& anchor) {
  return {{"label", label}, {"link", link + "#" + anchor}};
}

}  // namespace

std::optional<std::string> chosen(const Request& request, const std::string& name) {
  std::optional<std::string> value = request.parameter(name);
  return value == "" ? std::nullopt : value;
}

std::string link_with(const Request& request, const std::map<std::string, std::string>& changes) {
  std::map<std::string, std::string> query = changes;
  query.insert(request.query.begin(), request.query.end());
  std::string link = "?";
  for (const auto& [name, value] : query)
    if (!value.empty()) link += (link.size() > 1 ? "&" : "") + percent_encode(name) + "=" + percent_encode(value);
  return link;
}

NumberedPage::NumberedPage(const Request& request, std::string parameter, std::int64_t size, std::int64_t total)
    : request_(request),
      parameter_(std::move(parameter)),
      size_(size),
      total_(total),
      // The list can shrink under someone who is on its last page.
      number_(std::min(chosen_number(request, parameter_).value_or(1),
                       std::max<std::int64_t>(1, (total + size - 1) / size))) {}

Json NumberedPage::view(const std::string& anchor) const {
  const auto link_to = [&](std::int64_t number) { return link_with(request_, {{parameter_, std::to_string(number)}}); };
  Json links = Json::array();
  if (number_ > 1) links.push_back(link_view("Previous", link_to(number_ - 1), anchor));
  if (offset() + size() < total_) links.push_back(link_view("Next", link_to(number_ + 1), anchor));
  return {{"of", anchor},
          {"range", std::format("{} to {} of {}", offset() + 1, offset() + size(), total_)},
          {"links", links}};
}

HistoryPage::HistoryPage(const Request& request, std::string parameter, std::string anchor)
    : request_(request),
      parameter_(std::move(parameter)),
      anchor_(std::move(anchor)),
      before_(chosen_number(request, parameter_)) {}

Json HistoryPage::paging_view(std::optional<std::int64_t> next) const {
  Json links = Json::array();
  if (before_) links.push_back(link_view("Newest", link_with(request_, {{parameter_, ""}}), anchor_));
  if (next) links.push_back(link_view("Older", link_with(request_, {{parameter_, std::to_string(*next)}}), anchor_));
  return {{"of", anchor_}, {"range", ""}, {"links", links}};
}

}  // namespace stackvend::web::pages
