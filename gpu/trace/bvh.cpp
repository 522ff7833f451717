#include "gpu/trace/bvh.h"

#include <span>

namespace vergence::trace {
namespace {

using Leaves = std::span<BvhNode>;

Bounds bounds_of(const Solid& solid) {
  const Vec3 reach = absolute(solid.rotation.x) * solid.half_size.x +
                     absolute(solid.rotation.y) * solid.half_size.y +
                     absolute(solid.rotation.z) * solid.half_size.z;
  return {solid.centre - reach, solid.centre + reach};
}

Bounds joined(const Bounds& a, const Bounds& b) {
  return {lower(a.low, b.low), upper(a.high, b.high)};
}

Bounds bounds_of(Leaves leaves) {
  Bounds whole;
  for (const BvhNode& leaf : leaves) whole = joined(whole, leaf.bounds);
  return whole;
}

float half_area(const Bounds& bounds) {
  const Vec3 size = bounds.high - bounds.low;
  return dot(size, {size.y, size.z, size.x});
}

/// Along x, y or z, or as a fourth order by size, which sets the ground and the walls apart.
void sort_leaves(Leaves leaves, int order) {
  std::ranges::sort(leaves, {}, [order](const BvhNode& leaf) {
    const Vec3 middle = leaf.bounds.low + leaf.bounds.high;
    const float keys[] = {middle.x, middle.y, middle.z, half_area(leaf.bounds)};
    return std::pair(keys[order], leaf.solid);
  });
}

/// Sorts the leaves, and says how many go into the first branch by the surface area heuristic.
size_t split_leaves(Leaves leaves) {
  const size_t count = leaves.size();
  float least_cost = INFINITY;
  int best_order = 0;
  size_t best_split = count / 2;
  std::vector<float> cost_from(count);
  for (int order = 0; order < 4; ++order) {
    sort_leaves(leaves, order);
    Bounds tail;
    for (size_t i = count - 1; i > 0; --i) {
      tail = joined(tail, leaves[i].bounds);
      cost_from[i] = half_area(tail) * static_cast<float>(count - i);
    }
    Bounds head;
    for (size_t i = 1; i < count; ++i) {
      head = joined(head, leaves[i - 1].bounds);
      const float cost = half_area(head) * static_cast<float>(i) + cost_from[i];
      if (cost >= least_cost) continue;
      least_cost = cost;
      best_order = order;
      best_split = i;
    }
  }
  sort_leaves(leaves, best_order);
  return best_split;
}

void append_branch(Leaves leaves, Vec3 viewpoint, std::vector<BvhNode>& nodes) {
  const size_t root = nodes.size();
  nodes.push_back(leaves.size() == 1 ? leaves[0] : BvhNode{bounds_of(leaves)});
  if (leaves.size() > 1) {
    const size_t split = split_leaves(leaves);
    Leaves first = leaves.first(split);
    Leaves second = leaves.subspan(split);
    const auto distance = [viewpoint](const Bounds& bounds) {
      return length(viewpoint - upper(bounds.low, lower(bounds.high, viewpoint)));
    };
    if (distance(bounds_of(second)) < distance(bounds_of(first))) std::swap(first, second);
    append_branch(first, viewpoint, nodes);
    append_branch(second, viewpoint, nodes);
  }
  nodes[root].after_branch = static_cast<int>(nodes.size());
}

}  // namespace

std::vector<BvhNode> build_bvh(const std::vector<Solid>& solids, Vec3 viewpoint) {
  std::vector<BvhNode> leaves;
  leaves.reserve(solids.size());
  for (const Solid& solid : solids)
    leaves.push_back({.bounds = bounds_of(solid), .solid = static_cast<int>(leaves.size())});
  std::vector<BvhNode> nodes;
  if (!leaves.empty()) append_branch(leaves, viewpoint, nodes);
  return nodes;
}

}  // namespace vergence::trace
