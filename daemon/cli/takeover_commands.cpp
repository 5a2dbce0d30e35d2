#include <format>
#include <iostream>

#include "daemon/cli/proposal.hpp"
#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/table.hpp"
#include "daemon/cluster/whole_objects.hpp"
#include "daemon/support/clock.hpp"
#include "render/base/text.hpp"
#include "render/takeover/takeover.hpp"

namespace stackvend {
namespace {

// Returns the types that it may not list.
std::vector<const ResourceType*> read_live_cluster(const Arguments& arguments, LiveCluster& live) {
  if (arguments.has("observed") && arguments.has("kubeconfig"))
    throw UsageError("--observed and --kubeconfig exclude each other");
  const auto add = std::bind_front(&LiveCluster::add, &live);
  if (arguments.has("observed")) {
    cluster::for_each_listed_object(arguments.file("observed"), add);
    return {};
  }
  const auto connection = cluster_connection(arguments);
  if (!connection) throw UsageError("there is no cluster to compare with; give --kubeconfig or --observed");
  return cluster::for_each_live_object(*connection, add);
}

Takeover compare_tree(const Arguments& arguments, LiveCluster& live) {
  const std::vector<const ResourceType*> forbidden = read_live_cluster(arguments, live);
  const Proposal proposal(arguments);
  Takeover takeover =
      compare_with(live, proposal.source(), render_settings(arguments), arguments.time("now").value_or(wall_clock()));
  std::vector<std::string> unread;
  for (const ResourceType* type : forbidden) {
    unread.push_back(type->plural + "." + type->group);
    for (const ComparedChild& child : takeover.children)
      if (child.key.kind == type->kind && child.key.group == type->group)
        throw std::runtime_error("cannot list " + unread.back() + ": the API server forbids it (HTTP 403)");
  }
  if (!unread.empty())
    std::cerr << "warning: no request has " << join_some(unread) << ", which may not be listed and so are left out.\n";
  print_problems(takeover.diagnostics, {});
  return takeover;
}

ExitCode run_compare(const Arguments& arguments) {
  LiveCluster live;
  const Takeover takeover = compare_tree(arguments, live);
  Json children = Json::array();
  std::vector<TableRow> rows{{"VERDICT", "KIND", "NAMESPACE", "NAME", "FIELDS", "NOTE"}};
  for (const ComparedChild& child : takeover.children) {
    const std::string verdict(word_of(child.verdict, kChildVerdicts));
    const auto& [group, kind, in_namespace, name] = child.key;
    children.push_back({{"group", group},
                        {"kind", kind},
                        {"namespace", in_namespace},
                        {"name", name},
                        {"request", child.request.kind + "/" + child.request.name},
                        {"verdict", verdict},
                        {"fields", child.fields},
                        {"note", child.note}});
    if (child.verdict != ComparedChild::Verdict::Same)
      rows.push_back({verdict, kind, in_namespace, name, join(child.fields, ", "), child.note});
  }
  const std::size_t differing = rows.size() - 1;
  if (arguments.text("output") == "json")
    std::cout << Json{{"children", children}}.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  else
    std::cout << (differing > 0 ? format_table(rows) + "\n" : "")
              << std::format("{} of {} are the same.\n", children.size() - differing, children.size());
  return differing > 0 || has_errors(takeover.diagnostics) ? ExitCode::Refused : ExitCode::Done;
}

ExitCode run_adopt(const Arguments& arguments) {
  LiveCluster live;
  const Takeover takeover = compare_tree(arguments, live);
  if (has_errors(takeover.diagnostics)) {
    std::cerr << "There is no script while a request is refused, as nothing would manage its objects.\n";
    return ExitCode::Refused;
  }
  const std::string group = render_settings(arguments).api_group, script = adoption_script(takeover, group);
  std::cout << (script.empty()
                    ? std::format("#!/bin/sh\n# No composite of {} owns an object of these requests.\n", group)
                    : script);
  return ExitCode::Done;
}

Flags takeover_flags() {
  return join_flags({{{"kubeconfig", "FILE", "The cluster to read"}}, pretence_flags(), render_flags()});
}

}  // namespace

Command compare_command() {
  const Flags own{{"output", "FORMAT", "How the verdicts are written", "table", {"table", "json"}, 'o'}};
  return {"compare",   "Hold a working tree's children against a cluster that something else manages",
          "DIR",       join_flags({own, takeover_flags()}),
          run_compare, {{"What a takeover would change", "--kubeconfig kubeconfig"}}};
}

Command adopt_command() {
  return {"adopt",   "Print a script that takes objects over from Crossplane's composites",
          "DIR",     takeover_flags(),
          run_adopt, {{"Read it before you run it", "--kubeconfig kubeconfig"}}};
}

}  // namespace stackvend
