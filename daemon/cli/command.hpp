#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/support/errors.hpp"
#include "gitsync/net/files.hpp"
#include "render/base/time.hpp"

namespace stackvend {

// A setting: --NAME, the variable STACKVEND_NAME and the key NAME of --config FILE, in that order of precedence.
struct Flag {
  std::string name;
  std::string value_name;  // such as FILE; empty for a switch
  std::string help;
  std::optional<std::string> fallback;
  std::vector<std::string> choices;
  char letter = '\0';
  bool required = false;
  bool repeatable = false;  // also separated by commas in the variable, and a list in the file; read it with `list`
};

using Flags = std::vector<Flag>;

// The settings of one run, from wherever they came. Each getter throws UsageError for a value of the wrong form.
class Arguments {
 public:
  std::map<std::string, std::string> values;  // by flag name
  std::optional<std::string> operand;         // the first of `operands`
  std::vector<std::string> operands;

  bool has(const std::string& flag) const { return values.contains(flag); }
  // Empty when the flag is not set.
  std::string text(const std::string& flag) const;
  // Every value of a repeatable flag.
  std::vector<std::string> list(const std::string& flag) const;
  bool enabled(const std::string& flag) const;
  std::chrono::milliseconds duration(const std::string& flag) const;
  std::optional<Time> time(const std::string& flag) const;
  // Empty when the flag is not set.
  std::optional<std::int64_t> count(const std::string& flag) const;
  // A file that can be read; empty when the flag is not set.
  std::filesystem::path file(const std::string& flag) const;
  // The content of --NAME-file, else the variable STACKVEND_NAME, else null. No flag takes a secret itself.
  net::Reread secret(const std::string& name) const;
};

struct Example {
  std::string purpose;
  std::string arguments;  // what follows "stackvend COMMAND"
};

struct Command {
  std::string name;
  std::string summary;
  std::string operand;  // the names of its optional operands, such as "DIR" or "ENTRY NAME"
  Flags flags;
  ExitCode (*run)(const Arguments&) = nullptr;
  std::vector<Example> examples;
};

// Whole days, as 90d, or a duration. Empty unless it is from a second to a hundred years.
std::optional<std::chrono::seconds> parse_age(const std::string& text);

// "output-branch" gives STACKVEND_OUTPUT_BRANCH.
std::string variable_name(const std::string& flag);
// That variable's value, unless it is unset or empty.
std::optional<std::string> from_environment(const std::string& flag);

// command_line.cpp lists them.
Command serve_command();
Command reconcile_command();
Command doctor_command();
Command render_command();
Command check_command();
Command plan_command();
Command compare_command();
Command adopt_command();
Command status_command();
Command history_command();
Command inventory_command();
Command access_command();
Command backup_command();
Command demo_command();
Command init_command();
Command new_command();
Command schema_command();

// Parses the arguments, runs the command and turns its failure into a message and an exit status.
ExitCode run_command_line(int argc, char** argv);

// A YAML or JSON map from flag names to values. Throws UsageError, also for a key that is not in `known`.
// A key in `lists` may hold a list of strings, which is returned joined by commas.
std::map<std::string, std::string> read_config_file(const std::filesystem::path& file,
                                                    const std::set<std::string>& known,
                                                    const std::set<std::string>& lists);
// The API group and the default namespace, if the file is there and has them. Whoever opens a pull request can write
// it, so no other key counts.
std::map<std::string, std::string> read_repository_settings(const std::filesystem::path& file);

}  // namespace stackvend
