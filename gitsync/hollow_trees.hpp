#pragma once

#include "gitsync/library.hpp"
#include "gitsync/transfer.hpp"

namespace stackvend::git {

// To find what a push must send, libgit2 reads every tree of every branch that the remote has. This has the remote's
// repository handle show those that the update leaves alone as empty, so the handle is good for nothing else. The
// remote has each of them whole, so none can come to be missing there. It must be connected.
void hollow_out_known_trees(git_remote* remote, const Update& update);

}  // namespace stackvend::git
