#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "render/input/source/files.hpp"

namespace stackvend::kustomize {

// The errors of one build, and what is left of its allowance.
class Work {
 public:
  explicit Work(Files& files) : files_(&files) {}

  // A base that is reached twice reports its errors once.
  void report(const Diagnostic& error);
  void refuse(const Position& where, std::string code, std::string message, std::string remedy);
  bool failed() const { return !reported_.empty(); }

  // A step is one comparison. Each of these is false once the allowance is used up, which it reports once.
  bool spend(std::size_t steps, const Position& where);
  bool spend_on_copy(const Node& value, const Position& where);
  bool exhausted() const;

 private:
  Files* files_;
  std::set<Diagnostic> reported_;
  std::size_t steps_ = 0;
};

}  // namespace stackvend::kustomize
