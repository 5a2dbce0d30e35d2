#include "daemon/allocator.hpp"

#ifdef STACKVEND_MIMALLOC

#include <mimalloc-new-delete.h>
#include <sys/prctl.h>

#include "gitsync/allocator.hpp"

void stackvend::start_allocator() {
  // With one heap for both, a push can reuse what its pass has freed.
  git::use_allocator({[](std::size_t size, const char*, int) { return mi_malloc(size); },
                      [](void* block, std::size_t size, const char*, int) { return mi_realloc(block, size); },
                      mi_free});
}

void stackvend::prefer_small_footprint() {
  mi_option_set(mi_option_purge_delay, 0);
  mi_option_disable(mi_option_allow_thp);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // mimalloc has asked for huge pages before main() starts
}

void stackvend::release_memory() { mi_collect(true); }

#else

#include <malloc.h>

void stackvend::start_allocator() {}

void stackvend::prefer_small_footprint() {}

void stackvend::release_memory() { malloc_trim(0); }

#endif
