#pragma once

#include <cstddef>

namespace stackvend::git {

// The last two arguments are the caller's file and line.
struct Allocator {
  void* (*allocate)(std::size_t, const char*, int);
  void* (*reallocate)(void*, std::size_t, const char*, int);
  void (*release)(void*);
};

// Before anything else in this folder is used.
void use_allocator(const Allocator& allocator);

}  // namespace stackvend::git
