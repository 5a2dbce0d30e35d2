#include "daemon/cli/command.hpp"
#include "daemon/cli/starter/starter.hpp"

#include <CLI/CLI.hpp>
#include <format>
#include <iostream>

#include "daemon/cluster/reader.hpp"
#include "daemon/support/log.hpp"
#include "daemon/support/version.hpp"
#include "render/base/text.hpp"

namespace stackvend {
namespace {

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      serve_command(),  reconcile_command(), doctor_command(),    render_command(), check_command(),  plan_command(),
      status_command(), history_command(),   inventory_command(), access_command(), backup_command(), compare_command(),
      adopt_command(),  init_command(),      new_command(),       schema_command(), demo_command()};
  for (Command& command : commands) {
    command.flags.push_back({"config", "FILE", "YAML or JSON with any of these flags as keys"});
    command.flags.push_back(
        {"log-level", "LEVEL", "The least that is logged", "info", {"debug", "info", "warning", "error"}});
    command.flags.push_back({"log-format", "FORMAT", "How logs are written", "text", {"text", "json"}});
  }
  return commands;
}

std::string help_of(const Flag& flag) {
  std::string help = flag.help;
  if (!flag.choices.empty()) help += ": " + CLI::detail::join(flag.choices, ", ");
  if (flag.fallback) help += " (default " + *flag.fallback + ")";
  if (flag.repeatable) help += " (may be repeated)";
  return flag.required ? help + " (required)" : help;
}

std::string help_of(const Command& command, const std::string& operand) {
  static const std::map<std::string, std::string> helps{
      {"DIR", "The requests repository (default .)"},
      {"init DIR", "Where to write the repository"},
      {"NAME", "Only this request: NAME, NAMESPACE/NAME or NAMESPACE/KIND/NAME"},
      {"new NAME", "The request's name, and a stack's slug"},
      {"ENTRY", "An entry of the catalog; without one, they are listed"},
      {"TOPIC", "decommissions (the default), commits, drift or ladders"},
      {"FILE", "The copy to write, which must not exist"},
      {"KIND", "Only this kind of request, or policy"}};
  const auto own = helps.find(command.name + " " + operand);
  return own == helps.end() ? helps.at(operand) : own->second;
}

std::vector<std::string> operand_names(const Command& command) {
  return command.operand.empty() ? std::vector<std::string>{} : split(command.operand, ' ');
}

std::string examples_of(const Command& command) {
  std::string text = "\nExamples:\n";
  for (const Example& example : command.examples)
    text += std::format("  # {}\n  stackvend {}{}{}\n", example.purpose, command.name,
                        example.arguments.empty() ? "" : " ", example.arguments);
  return text;
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  for (const std::string& operand : operand_names(command))
    parser->add_option(operand)->description(help_of(command, operand))->type_name("");
  for (const Flag& flag : command.flags) {
    const std::string names = (flag.letter != '\0' ? std::format("-{},--", flag.letter) : "--") + flag.name;
    CLI::Option* option = flag.value_name.empty() ? parser->add_flag(names) : parser->add_option(names);
    option->description(help_of(flag))->type_name(flag.value_name)->take_last();
  }
}

// One file can serve every command, so each ignores the keys of the others.
std::map<std::string, std::string> configured(const Arguments& arguments, const std::vector<Command>& commands) {
  if (!arguments.has("config")) return {};
  std::set<std::string> known, lists;
  for (const Command& command : commands)
    for (const Flag& flag : command.flags) {
      known.insert(flag.name);
      if (flag.repeatable) lists.insert(flag.name);
    }
  known.erase("config");
  return read_config_file(arguments.file("config"), known, lists);
}

// A command that works on a checkout takes that repository's own settings, where nothing else gives them.
std::map<std::string, std::string> repository_settings(const Command& command, const Arguments& arguments) {
  const auto takes = [&](const char* flag) { return std::ranges::count(command.flags, flag, &Flag::name) > 0; };
  if (!takes("api-group") || takes("repo") || command.name == "init") return {};
  const std::string directory = command.operand == "DIR" ? arguments.operand.value_or("") : arguments.text("directory");
  return read_repository_settings(std::filesystem::path(directory) / kStarterConfigFile);
}

void validate(const Flag& flag, const Arguments& arguments) {
  const std::string value = arguments.text(flag.name);
  if (flag.required && value.empty())
    throw UsageError(
        std::format("--{} {} is required (or set {})", flag.name, flag.value_name, variable_name(flag.name)));
  if (arguments.has(flag.name) && value.empty()) throw UsageError(std::format("--{} must not be empty", flag.name));
  if (!arguments.has(flag.name)) return;
  for (const std::string& each : flag.repeatable ? arguments.list(flag.name) : std::vector{value})
    if (!flag.choices.empty() && std::ranges::find(flag.choices, each) == flag.choices.end())
      throw UsageError(std::format("--{} must be one of {}, not \"{}\"", flag.name, join(flag.choices, ", "), each));
}

Arguments gather(const CLI::App& parser, const Command& command, const std::vector<Command>& commands) {
  Arguments arguments;
  for (const std::string& operand : operand_names(command))
    if (parser.count(operand) > 0) arguments.operands.push_back(parser.get_option(operand)->results().back());
  if (!arguments.operands.empty()) arguments.operand = arguments.operands.front();
  for (const Flag& flag : command.flags) {
    const CLI::Option* option = parser.get_option("--" + flag.name);
    if (option->count() > 0)
      arguments.values[flag.name] = flag.repeatable ? join(option->results(), ",") : option->results().back();
    else if (const auto value = from_environment(flag.name))
      arguments.values[flag.name] = *value;
  }
  auto file = configured(arguments, commands);
  file.merge(repository_settings(command, arguments));
  for (const Flag& flag : command.flags) {
    if (file.contains(flag.name)) arguments.values.try_emplace(flag.name, file.at(flag.name));
    if (flag.fallback) arguments.values.try_emplace(flag.name, *flag.fallback);
    validate(flag, arguments);
  }
  return arguments;
}

void configure_logs(const Arguments& arguments) {
  const std::map<std::string, log::Level> levels{{"debug", log::Level::Debug},
                                                 {"info", log::Level::Info},
                                                 {"warning", log::Level::Warning},
                                                 {"error", log::Level::Error}};
  log::configure(levels.at(arguments.text("log-level")),
                 arguments.text("log-format") == "json" ? log::Format::Json : log::Format::Text);
}

ExitCode run(const CLI::App& parser, const std::vector<Command>& commands) {
  bool json_logs = false;
  const auto fail = [&](const std::exception& failure, ExitCode code) {
    if (json_logs)
      log::error("failed", {{"error", failure.what()}});
    else
      std::cerr << "stackvend: " << failure.what() << '\n';
    return code;
  };
  try {
    const Command& command = *std::ranges::find(commands, parser.get_name(), &Command::name);
    const Arguments arguments = gather(parser, command, commands);
    configure_logs(arguments);
    json_logs = arguments.text("log-format") == "json";
    const ExitCode code = command.run(arguments);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return code;
  } catch (const UsageError& failure) {
    return fail(failure, ExitCode::Usage);
  } catch (const ClusterSettingsError& failure) {
    return fail(failure, ExitCode::Usage);
  } catch (const std::exception& failure) {
    return fail(failure, ExitCode::Failed);
  }
}

ExitCode refuse_unknown(const std::string& what, const std::string& word, const std::vector<std::string>& known,
                        const std::string& help) {
  const std::optional<std::string> meant = nearest(word, known);
  std::cerr << std::format("stackvend: unknown {} {}.{} See `{} --help`.\n", what, in_quotes(word),
                           meant ? " Did you mean " + *meant + "?" : "", help);
  return ExitCode::Usage;
}

// A flag's value is never repeated back, as it may be a secret that was put in the wrong place.
ExitCode refuse_extras(const CLI::App& app, const std::vector<Command>& commands, const CLI::ExtrasError& error) {
  std::vector<std::string> known{"--help", "--version"};
  std::string help = "stackvend";
  if (!app.get_subcommands().empty()) {
    const Command& command = *std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name);
    known.pop_back();
    for (const Flag& flag : command.flags) known.push_back("--" + flag.name);
    help += " " + command.name;
  }
  for (const std::string& word : app.remaining(true))
    if (word.starts_with('-') && word != "--")
      return refuse_unknown("flag", word.substr(0, word.find('=')), known, help);
  app.exit(error);
  return ExitCode::Usage;
}

}  // namespace

ExitCode run_command_line(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Turns a Git repository of Grafana Cloud requests into manifests for Argo CD.", "stackvend");
  app.set_version_flag("--version", std::format("stackvend {}", version()));
  app.footer("Each flag is also a variable, such as STACKVEND_STATE, and a key of --config FILE.");
  app.require_subcommand(0, 1);
  for (const Command& command : commands) declare(app, command);
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end())
    return refuse_unknown("command", argv[1], names, "stackvend");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    // Not as a footer, which CLI11 would fill as one paragraph.
    std::cout << app.help();
    for (const Command& command : commands)
      if (app.got_subcommand(command.name)) std::cout << examples_of(command);
    return ExitCode::Done;
  } catch (const CLI::ExtrasError& error) {
    return refuse_extras(app, commands, error);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::Done : ExitCode::Usage;
  }
  if (!app.get_subcommands().empty()) return run(*app.get_subcommands().front(), commands);
  std::cerr << app.help();
  return ExitCode::Usage;
}

}  // namespace stackvend
