// The demo's simulator, for the tests that are written in Python. It answers each line of JSON with one line:
// "types" with the type table, "facts" with its facts, {"id": UID} with the ID that Grafana gives that object, and
// {"live": OBJECT, "now": TIME} with what the object's controller makes of it.
#include <iostream>

#include "daemon/demo/provider.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

Json answer(const Json& question) {
  if (question == "types") {
    Json rows = Json::array();
    for (const OutsideType* type : outside_types())
      rows.push_back({type->group, type->version, type->kind, type->plural});
    return rows;
  }
  if (question == "facts") {
    Json rows = Json::object();
    for (const OutsideType* type : outside_types())
      rows[type->group + "/" + type->kind] = {{"fixed", type->traits.fixed},
                                              {"adoptable", type->traits.adoption != Adoption::Never}};
    return rows;
  }
  if (question.contains("id")) return demo::simulated_id(question.at("id").get<std::string>());
  const Json live =
      demo::run_controller(question.at("live"), parse_time(question.at("now").get<std::string>()).value());
  return {{"live", live}, {"generated", demo::generated_manifest(live).value_or(Json())}};
}

}  // namespace
}  // namespace stackvend

int main() {
  try {
    for (std::string line; std::getline(std::cin, line);)
      std::cout << stackvend::answer(stackvend::Json::parse(line)) << '\n' << std::flush;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
