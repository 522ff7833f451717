// A bounding volume hierarchy, so that a ray is tested against few of a scene's solids.
#pragma once

#include "gpu/trace/scene.h"

namespace vergence::trace {

/// Nodes are in depth-first order, so a walk needs no stack: it goes on to the next node, or skips a branch.
struct alignas(16) BvhNode {
  Bounds bounds;
  int after_branch = 0;
  int solid = -1;  ///< An index in a leaf, and −1 elsewhere.
};

/// Of two branches, the one nearer to `viewpoint` comes first, so that rays from there can skip the other.
std::vector<BvhNode> build_bvh(const std::vector<Solid>& solids, Vec3 viewpoint);

}  // namespace vergence::trace
