// Connected patches by lock-free union-find over short horizontal runs.
#include "gpu/refine/check.h"
#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// Runs are cut at multiples of this, so that one thread can find them.
constexpr int kSegment = 16;

struct Patches {
  ImageView<const int16_t> indices;
  ImageView<uint8_t> classes;
  ImageView<int> parents;  ///< The pixel number of an earlier pixel of the patch; a root has its own.
  ImageView<int> sizes;    ///< At the first pixel of a run, its length; later, at a root, the patch's.
  ImageView<uint32_t> run_starts;  ///< A bit for each pixel of a segment that starts a run, and for its end.
  int min_size;

  VERGENCE_HD bool joined(int pixel, int other) const {
    const bool are_near = std::abs(indices.data[pixel] - indices.data[other]) <= 1;
    const bool are_consistent = (classes.data[pixel] & classes.data[other]) == kConsistent;
    return are_near && are_consistent;
  }

  VERGENCE_HD int root_of(int pixel) const {
    int parent = atomic_load(parents.data[pixel]);
    while (parent != pixel) {
      const int grandparent = atomic_load(parents.data[parent]);
      if (grandparent != parent) atomic_store(parents.data[pixel], grandparent);
      pixel = parent;
      parent = grandparent;
    }
    return pixel;
  }

  VERGENCE_HD void unite(int a, int b) const {
    a = root_of(a);
    b = root_of(b);
    while (a != b) {
      const int later = std::max(a, b);
      b = std::min(a, b);
      a = atomic_replace(parents.data[later], later, b);
      if (a == later) return;
    }
  }
};

struct FindRuns : Patches {
  VERGENCE_HD void operator()(int segment, int y) const {
    const int first = y * classes.width + segment * kSegment;
    const int length = std::min(int{kSegment}, classes.width - segment * kSegment);

    uint32_t starts = 1U | 1U << length;
    VERGENCE_UNROLL
    for (int i = 1; i < kSegment; ++i) {
      const int pixel = first + std::min(i, length - 1);
      starts |= (joined(pixel, std::max(first, pixel - 1)) ? 0U : 1U) << i;
    }
    run_starts(segment, y) = starts;
  }
};

struct LabelRuns : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const uint32_t starts = run_starts(x / kSegment, y);
    const int i = x % kSegment;
    parents(x, y) = y * classes.width + x - i + highest_bit(starts & ((2U << i) - 1));
    sizes(x, y) = static_cast<int>(starts >> i & 1) * (lowest_bit(starts >> (i + 1)) + 1);
  }
};

struct UniteRuns : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const int pixel = y * classes.width + x;
    const int above = pixel - classes.width;
    const bool joins_left = x > 0 && joined(pixel, pixel - 1);
    if (joins_left && x % kSegment == 0) unite(pixel, pixel - 1);
    if (y == 0 || !joined(pixel, above)) return;
    const bool left_pixel_does_it = joins_left && joined(pixel - 1, above - 1) && joined(above, above - 1);
    if (!left_pixel_does_it) unite(pixel, above);
  }
};

struct AddRunsToRoots : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const int length = atomic_load(sizes(x, y));
    if (length == 0) return;
    const int pixel = y * classes.width + x;
    const int root = root_of(pixel);
    // Counting stops at the size that matters, or every run of a large patch would queue at its root.
    if (root != pixel && atomic_load(sizes.data[root]) < min_size) atomic_add(sizes.data[root], length);
  }
};

struct MarkSmallPatches : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    if (classes(x, y) != kConsistent) return;
    int root = parents(x, y);
    while (parents.data[root] != root) root = parents.data[root];
    if (sizes.data[root] < min_size) classes(x, y) = kMismatched;
  }
};

}  // namespace

void remove_speckles(Device& device, const Image<int16_t>& indices, int min_size, OutlierMap& classes) {
  if (min_size <= 1) return;
  const int width = classes.width();
  const int height = classes.height();
  Image<int> parents(device, width, height);
  Image<int> sizes(device, width, height);
  Image<uint32_t> run_starts(device, divide_up(width, kSegment), height);
  const Patches patches{indices.view(),   classes.writable(),    parents.writable(),
                        sizes.writable(), run_starts.writable(), min_size};
  for_each(device, run_starts.width(), height, FindRuns{patches});
  for_each(device, width, height, LabelRuns{patches});
  for_each(device, width, height, UniteRuns{patches});
  for_each(device, width, height, AddRunsToRoots{patches});
  for_each(device, width, height, MarkSmallPatches{patches});
}

}  // namespace vergence
