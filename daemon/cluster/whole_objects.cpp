#include "daemon/cluster/whole_objects.hpp"

#include <format>

#include "daemon/cluster/api_client.hpp"
#include "daemon/cluster/reader.hpp"
#include "gitsync/net/files.hpp"
#include "render/base/url.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend::cluster {

std::vector<const ResourceType*> for_each_live_object(const Connection& connection, const ObjectVisitor& visit) {
  Credentials credentials(connection);
  ApiClient client(credentials);
  std::vector<const ResourceType*> forbidden;
  for (const OutsideType* type : outside_types()) {
    std::string next;
    do {
      std::string text;
      const Reply reply = client.fetch(
          std::format("/apis/{}/{}?limit=500&continue={}", type->api_version(), type->plural, percent_encode(next)),
          text, {});
      if (reply.status == 403) forbidden.push_back(type);
      if (reply.status == 403 || reply.status == 404) break;
      const Json page = Json::parse(text, nullptr, false);
      if (!reply.problem.empty() || !page.is_object() || !page.contains("items"))
        throw std::runtime_error(std::format("cannot list {}.{}: {}", type->plural, type->group,
                                             reply.problem.empty() ? "the answer is no list" : reply.problem));
      std::ranges::for_each(page.at("items"), visit);
      next = text_at(page, "/metadata/continue");
    } while (!next.empty());
  }
  return forbidden;
}

void for_each_listed_object(const std::filesystem::path& file, const ObjectVisitor& visit) {
  open_observed_file(file);  // for its checks
  const std::string text = net::read_text(file).value_or("");
  const Json list = Json::accept(text) ? Json::parse(text) : parse_yaml(text, file.string()).documents.at(0);
  std::ranges::for_each(list.at("items"), visit);
}

}  // namespace stackvend::cluster
