#pragma once

#include <vector>

#include "render/input/kustomize/kustomization.hpp"

namespace stackvend::kustomize {

using Resources = std::vector<Resource>;

// The documents of an inline patch, placed at their lines in the kustomization.
std::vector<Document> read_inline_patch(const PatchEntry& entry, Work& work);
void apply_patch(Resources& resources, const PatchEntry& entry, const std::vector<Document>& patch, Work& work);
// The namespace, labels and annotations, which Kustomize sets after the patches.
void set_metadata(Resources& resources, const Kustomization& kustomization, Work& work);
// Reports and drops each resource that has the identity of an earlier one.
void refuse_duplicates(Resources& resources, Work& work);
void drop_local_config(Resources& resources, Work& work);

}  // namespace stackvend::kustomize
