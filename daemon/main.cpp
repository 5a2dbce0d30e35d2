#include "daemon/commands/command_line.hpp"

int main(int argc, char** argv) { return static_cast<int>(stackvend::run_command_line(argc, argv)); }
