#include <format>
#include <iostream>

#include "daemon/cli/shared_flags.hpp"
#include "daemon/cli/starter/starter.hpp"
#include "daemon/cli/table.hpp"
#include "render/input/fields/findings.hpp"

namespace stackvend {
namespace {

namespace fs = std::filesystem;

void print_catalog(const Catalog& catalog) {
  std::vector<TableRow> rows{{"ENTRY", "GIVES"}};
  for (const auto& [name, entry] : catalog) rows.push_back({name, entry_summary(entry)});
  std::cout << format_table(rows);
}

const FileSet& find_entry(const Catalog& catalog, const std::string& name) {
  if (catalog.contains(name)) return catalog.at(name);
  std::vector<std::string> known;
  for (const auto& [each, entry] : catalog) known.push_back(each);
  throw UsageError(std::format("the catalog has no entry \"{}\". {}", name, choose_from(name, known)));
}

void print_advice(const NewRequest& request, const std::string& directory) {
  std::cout << "Wrote " << directory << ". Edit these fields of spec (* cannot be changed once it is merged):\n";
  for (const std::string& line : request.advice) std::cout << "  " << format_table({{line}});
  std::cout << "Then run: stackvend check\n";
}

ExitCode run_new(const Arguments& arguments) {
  const fs::path repository = arguments.text("directory");
  const Catalog catalog = read_catalog(repository, render_settings(arguments));
  if (arguments.operands.empty()) {
    print_catalog(catalog);
    return ExitCode::Done;
  }
  const std::string& entry_name = arguments.operands.front();
  const FileSet& entry = find_entry(catalog, entry_name);
  if (arguments.operands.size() < 2)
    throw UsageError(std::format("name the request too, as in: stackvend new {} billing", entry_name));
  const std::string& name = arguments.operands.back();
  const NewRequest request =
      instantiate(entry_name, entry, {name, arguments.text("stack"), arguments.text("namespace")});
  if (!fs::is_directory(repository / "enabled") && !fs::is_directory(repository / "platform"))
    throw UsageError(
        "there is no enabled/ or platform/ here; run this at the top of a requests repository, name one "
        "with --directory, or make one with `stackvend init`");
  const std::string directory = "enabled/" + name;
  if (fs::exists(fs::symlink_status(repository / directory)))
    throw UsageError(directory + " exists already; choose another name");
  create_files(repository, request.files);
  print_advice(request, directory);
  return ExitCode::Done;
}

}  // namespace

Command new_command() {
  const Flags own{{"stack", "SLUG", "The stack that the request belongs to, for an entry with a stackRef"},
                  {"namespace", "NAME", "The requests' metadata.namespace, if it is not the default one"},
                  {"directory", "DIR", "The requests repository", ".", {}, 'C'}};
  return {"new",
          "List the catalog, or start a request from one of its entries",
          "ENTRY NAME",
          join_flags({own, render_flags()}),
          run_new,
          {{"List the catalog", ""},
           {"Write enabled/billing, a stack with that slug", "minimal billing"},
           {"From an entry that belongs to an existing stack", "team billing-oncall --stack billing"}}};
}

}  // namespace stackvend
