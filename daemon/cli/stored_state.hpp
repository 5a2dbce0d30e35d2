#pragma once

#include <string>

#include "daemon/cli/command.hpp"
#include "store/store.hpp"

// What the commands that read a state directory share.
namespace stackvend {

// It must exist.
std::filesystem::path database_file(const Arguments& arguments);
// Read-only, so also beside a running daemon.
store::Store open_store(const Arguments& arguments);

// NAME, NAMESPACE/NAME or NAMESPACE/KIND/NAME.
store::RequestFilter parse_request_filter(const std::string& text);

// For a name that nothing matches. It suggests the nearest one.
UsageError no_such_request(const store::Snapshot& snapshot, const std::string& text);

std::string short_commit(const std::string& id);

}  // namespace stackvend
