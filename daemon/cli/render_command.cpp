#include <iostream>
#include <utility>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/git/trees.hpp"
#include "daemon/support/clock.hpp"
#include "daemon/support/log.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

std::shared_ptr<const Observation> observation(const Arguments& arguments) {
  if (arguments.enabled("assume-ready")) {
    if (arguments.has("observed")) throw UsageError("--assume-ready and --observed exclude each other");
    return std::make_shared<AssumedObservation>();
  }
  if (arguments.has("observed")) return open_observed_file(arguments.file("observed"))->snapshot();
  return std::make_shared<Observation>();
}

// Child by child, since a fleet's children do not fit in memory as one value.
void print_children(const std::vector<std::string>& children, bool json) {
  const char* separator = json ? "[\n" : "";
  for (const std::string& child : children) std::cout << std::exchange(separator, json ? ",\n" : "---\n") << child;
  if (json) std::cout << (children.empty() ? "[]\n" : "\n]\n");
}

ExitCode run_render(const Arguments& arguments) {
  const WorkingTree source(arguments.operand.value_or("."));
  const auto observed = observation(arguments);
  const bool json = arguments.text("output") == "json";
  const PassResult result =
      run_pass({.source = source,
                .settings = render_settings(arguments),
                .observed = *observed,
                .now = arguments.time("now").value_or(wall_clock()),
                .print_child = [&](const Json& manifest) { return json ? manifest.dump(2) : emit_yaml(manifest); },
                .on_progress = show_progress,
                .set_aside = [](const auto&... /*decided*/) { return Receipt(); }});
  print_children(result.children, json);
  print_problems(result.diagnostics, result.holds);
  return result.refused() ? ExitCode::Refused : ExitCode::Done;
}

}  // namespace

Command render_command() {
  const Flags own{{"output", "FORMAT", "How the children are written", "yaml", {"yaml", "json"}, 'o'},
                  {"assume-ready", "", "Open every gate, with placeholder IDs"}};
  return {"render",
          "Print the children of a working tree",
          "DIR",
          join_flags({own, pretence_flags(), render_flags()}),
          run_render,
          {{"What the first pass would publish", ""},
           {"Every child of another working tree, as JSON", "grafana-requests --assume-ready -o json"}}};
}

}  // namespace stackvend
