#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "render/input/yaml/reader.hpp"

namespace stackvend {

// Why a file cannot be read. It is thrown, as nothing else leaves yaml-cpp's event loop, and read_yaml catches it.
struct Fault {
  std::string code;
  std::string message;
  std::string remedy;
};

struct PlacedFault {
  Fault fault;
  int line = 0;
  int column = 0;
};

[[noreturn]] void fail_at(std::string_view text, std::size_t offset, Fault fault);

Fault nested_too_deep(const ReadLimits& limits);
Fault too_many_nodes(const ReadLimits& limits);

}  // namespace stackvend
