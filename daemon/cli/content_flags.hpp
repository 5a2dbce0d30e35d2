#pragma once

#include "daemon/cli/command.hpp"
#include "daemon/ladders/content_hosts.hpp"

// The flags that say where ladders' branches may be read, and with what.
namespace stackvend {

Flags content_flags();
ContentSettings content_settings(const Arguments& arguments);

}  // namespace stackvend
