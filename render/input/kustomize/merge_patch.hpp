#pragma once

#include "render/input/kustomize/work.hpp"

namespace stackvend::kustomize {

// A strategic merge of two maps as it acts on a custom resource: maps merge and lists are replaced whole.
void merge_patch(Node& map, const Node& patch, Work& work);

}  // namespace stackvend::kustomize
