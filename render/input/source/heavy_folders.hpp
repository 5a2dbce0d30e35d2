#pragma once

#include <stop_token>

#include "render/input/source/files.hpp"

// The directories that weigh more than any may without asking share one allowance, which bounds their sum.
namespace stackvend {

struct HeavyFolder {
  std::string path;
  Entry entry;
  bool established = false;  // a request from it has been accepted, so it is served before the others
  // What it yields, or else only the error that it got no share. The same pointer while that stays the same.
  std::shared_ptr<const Folder> folder;
  std::vector<std::pair<std::string, std::string>> outside;  // as in Folder, of the furthest reading
  bool admitted = false;
  std::size_t too_small = 0;            // the largest share that is known not to do
  std::shared_ptr<ParsedFiles> parsed;  // may be null
};

// Sets each one's `folder`. What an earlier call left in them saves reading, and does not change the result.
void share_allowance(const Tree& tree, std::vector<HeavyFolder>& folders, const std::stop_token& stop = {});

}  // namespace stackvend
