#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "web/pages/views.hpp"

// Which rows a page shows lives in its URL. A value that makes no sense counts as missing.
namespace stackvend::web::pages {

// Nothing when it is missing or empty, as a form sends a field that was left blank.
std::optional<std::string> chosen(const Request& request, const std::string& name);
// The same page with these parameters changed. An empty value drops one.
std::string link_with(const Request& request, const std::map<std::string, std::string>& changes);

// Numbered pages, for a list whose length is known.
class NumberedPage {
 public:
  NumberedPage(const Request& request, std::string parameter, std::int64_t size, std::int64_t total);

  std::int64_t offset() const { return (number_ - 1) * size_; }
  std::int64_t size() const { return std::min(size_, total_ - offset()); }
  template <class Row>
  std::span<const Row> of(const std::vector<Row>& all) const {
    return std::span(all).subspan(static_cast<std::size_t>(offset()), static_cast<std::size_t>(size()));
  }
  // For parts/paging.html. Its links lead to the element `anchor`.
  Json view(const std::string& anchor) const;

 private:
  const Request& request_;
  std::string parameter_;
  std::int64_t size_;
  std::int64_t total_;
  std::int64_t number_;
};

// Pages of a history, newest first. Each starts before a sequence number, so new rows do not move an older page.
class HistoryPage {
 public:
  HistoryPage(const Request& request, std::string parameter, std::string anchor);

  // Takes a query with `before` and `limit`, and gives {rows, paging}.
  template <class Query, class Read, class View>
  Json view(Query query, const Read& read, const View& row_view) const {
    query.before = before_;
    query.limit = kSize + 1;
    auto rows = read(query);
    const bool more = std::ssize(rows) > kSize;
    if (more) rows.pop_back();
    return {{"rows", view_each(rows, row_view)},
            {"paging", paging_view(more ? std::optional(rows.back().sequence) : std::nullopt)}};
  }

 private:
  static constexpr std::int64_t kSize = 50;

  Json paging_view(std::optional<std::int64_t> next) const;

  const Request& request_;
  std::string parameter_;
  std::string anchor_;
  std::optional<std::int64_t> before_;
};

}  // namespace stackvend::web::pages
