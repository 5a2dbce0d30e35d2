#pragma once

namespace stackvend {

// Undoes what the launcher of the single file left, so that ssh-keygen and credential plugins do not inherit our
// libraries. Call it before any thread starts.
void forget_launcher();

}  // namespace stackvend
