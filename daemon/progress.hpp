#pragma once

#include <cstddef>

namespace stackvend {

// One line on standard error, if that is a terminal and the job is large. It is erased at the end. For any thread.
void show_progress(std::size_t done, std::size_t total);

}  // namespace stackvend
