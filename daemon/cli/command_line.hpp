#pragma once

#include "daemon/support/errors.hpp"

namespace stackvend {

// Parses the arguments, runs the command and turns its failure into a message and an exit status.
ExitCode run_command_line(int argc, char** argv);

}  // namespace stackvend
