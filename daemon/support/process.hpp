#pragma once
#include <stop_token>

// A pass makes millions of small allocations, so mimalloc serves them where the build has it.
namespace stackvend {

// The first thing that the program does.
void start_allocator();

// For a process that stays: it gives up some speed, and keeps no memory in reserve.
void prefer_small_footprint();

// Returns unused memory to the system.
void release_memory();

// Undoes what the launcher of the single file left, so that ssh-keygen and credential plugins do not inherit our
// libraries. Call it before any thread starts.
void forget_launcher();

// Requested by SIGTERM or SIGINT. From the first call on, those no longer end the process at once, but a second
// signal does, and so does a shutdown that takes too long.
std::stop_token shutdown_token();

}  // namespace stackvend
