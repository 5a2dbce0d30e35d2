#include "daemon/cli/stored_state.hpp"

#include <algorithm>

#include "render/base/text.hpp"

namespace stackvend {

std::filesystem::path database_file(const Arguments& arguments) {
  std::filesystem::path file = std::filesystem::path(arguments.text("state")) / store::file_name;
  if (!std::filesystem::exists(file))
    throw UsageError(file.string() + " does not exist; give the --state of `serve` or `reconcile`");
  return file;
}

store::Store open_store(const Arguments& arguments) {
  return store::Store(database_file(arguments), store::Access::ReadOnly);
}

store::RequestFilter parse_request_filter(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.empty() || parts.size() > 3 || std::ranges::any_of(parts, &std::string::empty))
    throw UsageError("name a request as NAME, NAMESPACE/NAME or NAMESPACE/KIND/NAME, not " + in_quotes(text));
  store::RequestFilter filter{.name = parts.back()};
  if (parts.size() > 1) filter.namespace_ = parts[0];
  if (parts.size() > 2) filter.kind = parts[1];
  return filter;
}

UsageError no_such_request(const store::Snapshot& snapshot, const std::string& text) {
  std::vector<std::string> names;
  for (const store::StoredRequest& request : snapshot.requests()) {
    names.push_back(request.row.id.name);
    names.push_back(request.row.id.namespace_ + "/" + request.row.id.name);
  }
  const auto meant = nearest(text, names);
  return UsageError{"no request is named " + in_quotes(text) +
                    (meant ? ". Did you mean " + *meant + "?" : "; `stackvend status` lists them")};
}

std::string short_commit(const std::string& id) { return id.substr(0, 12); }

}  // namespace stackvend
