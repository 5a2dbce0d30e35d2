#pragma once

#include "tests/support/world.hpp"

// What the model's requests and policy say, for each kind.
namespace stackvend::test {

extern const char* const kModelPolicy;

struct Variant {
  std::string spec;  // SLUG stands for the slug
  Strings unwanted;  // "Kind/name" of the children that other variants have and this one lacks; @ is the slug
};

struct DependantKind {
  std::string kind;
  std::string suffix;  // its name is the slug and this
  std::vector<Variant> variants;
};

const std::vector<DependantKind>& dependant_kinds();

// The first ones delete something when they leave, or are the commonest, and get most of the edits.
inline constexpr std::size_t kCommonKinds = 5;

// A stack consumer and a project's content, whose names start so, with their policy.
void add_consumers(const std::string& prefix, bool requested, FileMap& files);
// The policy that only this kind needs, as each pass reads all that there is.
void add_profiles(const DependantKind& kind, FileMap& files);

}  // namespace stackvend::test
