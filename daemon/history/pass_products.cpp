#include "daemon/history/pass_products.hpp"

#include <algorithm>

#include "daemon/support/packing.hpp"
#include "render/base/jobs.hpp"

namespace stackvend {
namespace {

// Each batch rewrites the trees above it, which are as wide as the fleet, and leaves packs that every read looks into.
constexpr std::size_t kMostBatches = 20;

}  // namespace

Receipt PassProducts::take(const Changes& changes, const std::vector<RequestStatus>& requests) {
  Packer packer;
  for (const auto& change : changes) packer(change);
  Portion portion{.files = spool_.put(packer.bytes)};
  for (const RequestStatus& request : requests) {
    store::RequestRow row = row_of(request);
    std::string document;
    document.swap(row.document);
    portion.rows.push_back({std::move(row), spool_.put(document)});
    portion.children.push_back(drift_.children_of(request));
  }
  const std::lock_guard lock(mutex_);
  portions_.push_back(std::move(portion));
  return portions_.size() - 1;
}

void PassProducts::close(PassResult& result) {
  result.receipts.push_back(take(std::exchange(result.changes, {}), {}));
  rows_.reserve(result.receipts.size());
  for (const Receipt receipt : result.receipts) {
    Portion portion = std::move(portions_.at(receipt));
    if (portion.files.size > 0) files_.push_back(portion.files);
    std::ranges::move(portion.rows, std::back_inserter(rows_));
    std::ranges::move(portion.children, std::back_inserter(children_));
  }
  portions_.clear();
}

std::optional<git::Id> PassProducts::write_tree(git::Repository& clone, std::optional<git::Id> base,
                                                const std::stop_token& stop, std::size_t fewest_at_once) const {
  if (files_.empty()) return std::nullopt;
  Changes batch;
  std::size_t portions = 0;
  for (const Spool::Extent& extent : files_) {
    leave_if_stopped(stop);
    const std::string bytes = spool_.get(extent);
    for (Unpacker unpacker(bytes); !unpacker.done();) {
      std::pair<std::string, std::optional<std::string>> change;
      unpacker(change);
      batch.insert(std::move(change));
    }
    const bool is_full = ++portions * kMostBatches >= files_.size() && batch.size() >= fewest_at_once;
    if (!is_full && &extent != &files_.back()) continue;
    base = clone.write_tree(base, std::exchange(batch, {}));
    portions = 0;
  }
  return base;
}

void PassProducts::move_rows_to(store::Status& status) {
  std::vector<Row> rows = std::move(rows_);
  std::ranges::sort(rows, {}, [](const Row& row) -> const store::RequestId& { return row.without_document.id; });
  std::vector<Spool::Extent> documents;
  status.requests.reserve(rows.size());
  for (Row& row : rows) {
    status.requests.push_back(std::move(row.without_document));
    documents.push_back(row.document);
  }
  status.document_of = [this, documents = std::move(documents)](std::size_t index) {
    return spool_.get(documents.at(index));
  };
}

}  // namespace stackvend
