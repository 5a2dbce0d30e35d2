#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

namespace stackvend {

template <class Value>
void append(std::vector<Value>& to, std::vector<Value> more) {
  std::ranges::move(more, std::back_inserter(to));
}

// Also gives back the room that is left over.
template <class Value>
void sort_unique(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
}

}  // namespace stackvend
