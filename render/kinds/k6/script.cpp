#include <algorithm>
#include <format>

#include "render/kinds/k6/project.hpp"

namespace stackvend::k6 {
namespace {

// ASCII only, which also escapes the line separators that JSON allows and older JavaScript does not.
std::string literal(const std::string& text) { return Json(text).dump(-1, ' ', true); }

std::string distribution(Zones zones) {
  if (zones.empty()) return "";
  std::ranges::sort(zones);
  std::string text = "  cloud: {\n    distribution: {\n";
  // Computed keys, because a plain "__proto__" would set the prototype.
  for (std::size_t i = 0; i < zones.size(); ++i)
    text += std::format("      [{0}]: {{ loadZone: {0}, percent: {1} }},\n", literal(zones[i]),
                        100 / zones.size() + (i < 100 % zones.size() ? 1 : 0));
  return text + "    },\n  },\n";
}

}  // namespace

std::string script(const LoadTest& test) {
  return std::format(R"(import http from "k6/http";

export const options = {{
  scenarios: {{
    default: {{ executor: "constant-vus", vus: {}, duration: "{}s", gracefulStop: "0s" }},
  }},
{}}};

export default function () {{
  http.get({});
}}
)",
                     test.vus, test.duration.count(), distribution(test.zones), literal(test.url));
}

}  // namespace stackvend::k6
