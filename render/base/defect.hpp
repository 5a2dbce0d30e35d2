#pragma once

#include <new>
#include <optional>
#include <stdexcept>
#include <string>

namespace stackvend {

// Runs `job`, and returns what it threw if that is a defect of ours or of its data. A failure of I/O or memory is no
// single request's, and goes on up.
template <class Job>
std::optional<std::string> defect_in(const Job& job) {
  try {
    job();
    return std::nullopt;
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& defect) {
    return defect.what();
  }
}

}  // namespace stackvend
