// Connected patches by lock-free union-find over horizontal runs, which are cut at the words of a Bitmap.
#include "gpu/refine/check.h"
#include "gpu/refine/consistent.h"
#include "gpu/runtime/disjoint_sets.h"

namespace vergence {
namespace {

/// Whether a pixel is within one disparity of its neighbour. The first row is its own upper neighbour.
struct IsNear {
  ImageView<const int16_t> indices;
  int dx;
  int dy;

  VERGENCE_HD bool operator()(int x, int y) const {
    return static_cast<uint16_t>(indices.row(y)[x] - indices.row(std::max(0, y + dy))[x + dx] + 1) <= 2;
  }
};

struct FindRuns {
  ImageView<const uint32_t> consistent;
  ImageView<const uint32_t> near_left;
  ImageView<const uint32_t> near_above;
  ImageView<uint32_t> starts;
  ImageView<uint32_t> links;  ///< The pixels that must unite their run with another.

  VERGENCE_HD uint32_t joins_left(int word, int y) const {
    const uint32_t before = word > 0 ? consistent(word - 1, y) >> (kWordPixels - 1) : 0;
    return consistent(word, y) & (consistent(word, y) << 1 | before) & near_left(word, y);
  }

  VERGENCE_HD void operator()(int word, int y) const {
    const uint32_t left = joins_left(word, y);
    starts(word, y) = consistent(word, y) & ~(left & ~1U);
    links(word, y) = left & 1;
    if (y == 0) return;
    const uint32_t above = consistent(word, y) & consistent(word, y - 1) & near_above(word, y);
    const uint32_t left_pixel_does_it = left & above << 1 & joins_left(word, y - 1);
    links(word, y) |= above & ~left_pixel_does_it;
  }
};

/// A run is known by the pixel number of its start.
struct Patches {
  ImageView<const int16_t> indices;
  ImageView<const uint32_t> consistent;
  ImageView<const uint32_t> starts;
  ImageView<int> parents;  ///< An earlier run of the patch; a root has itself.
  ImageView<int> sizes;    ///< A run's length; later, at a root, the patch's.
  ImageView<uint8_t> classes;
  int min_size;

  VERGENCE_HD int run_of(int x, int y) const {
    const int bit = x % kWordPixels;
    return y * classes.width + x - bit + highest_bit(starts(x / kWordPixels, y) & ((2U << bit) - 1));
  }

  VERGENCE_HD int length_from(int x, int y) const {
    const int word = x / kWordPixels;
    const uint32_t ends = (starts(word, y) | ~consistent(word, y)) >> 1 | 1U << (kWordPixels - 1);
    return lowest_bit(ends >> x % kWordPixels) + 1;
  }

  VERGENCE_HD DisjointSets sets() const { return {parents.data}; }
};

struct LabelRun : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    parents(x, y) = y * classes.width + x;
    sizes(x, y) = length_from(x, y);
  }
};

struct UniteRuns : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const auto unite_with = [&](int dx, int dy) {
      if (classes.contains(x + dx, y + dy) && classes(x + dx, y + dy) == kConsistent &&
          IsNear{indices, dx, dy}(x, y))
        sets().unite(run_of(x, y), run_of(x + dx, y + dy));
    };
    if (x % kWordPixels == 0) unite_with(-1, 0);
    unite_with(0, -1);
  }
};

struct AddRunToRoot : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const int run = y * classes.width + x;
    const int root = sets().root_of(run);
    // Counting stops at the size that matters, or every run of a large patch would queue at its root.
    if (root != run && atomic_load(sizes.data[root]) < min_size)
      atomic_add(sizes.data[root], length_from(x, y));
  }
};

struct MarkRunIfSmall : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    int root = parents(x, y);
    while (parents.data[root] != root) root = parents.data[root];
    if (sizes.data[root] >= min_size) return;
    for (int i = length_from(x, y) - 1; i >= 0; --i) classes(x + i, y) = kMismatched;
  }
};

}  // namespace

void remove_speckles(Device& device, const Image<int16_t>& indices, int min_size, OutlierMap& classes) {
  if (min_size <= 1) return;
  const int width = classes.width();
  const int height = classes.height();
  const Bitmap consistent = mark_consistent(device, classes);
  const Bitmap near_left = mark_pixels(device, 1, width, height, IsNear{indices.view(), -1, 0});
  const Bitmap near_above = mark_pixels(device, 0, width, height, IsNear{indices.view(), 0, -1});
  Bitmap starts(device, consistent.width(), height);
  Bitmap links(device, consistent.width(), height);
  for_each(
      device, consistent.width(), height,
      FindRuns{consistent.view(), near_left.view(), near_above.view(), starts.writable(), links.writable()});

  Image<int> parents(device, width, height);
  Image<int> sizes(device, width, height);
  const Patches patches{indices.view(),   consistent.view(),  starts.view(), parents.writable(),
                        sizes.writable(), classes.writable(), min_size};
  for_each_marked(device, starts, LabelRun{patches});
  for_each_marked(device, links, UniteRuns{patches});
  for_each_marked(device, starts, AddRunToRoot{patches});
  for_each_marked(device, starts, MarkRunIfSmall{patches});
}

}  // namespace vergence
