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

/// Of one word of pixels, those that join the one to their left, those that join the one above, and those
/// whose upper neighbour joins the one to its left.
struct Joins {
  uint32_t left;
  uint32_t above;
  uint32_t left_above;

  VERGENCE_HD uint32_t starts(uint32_t consistent) const { return consistent & ~(left & ~1U); }

  // The pixels that must unite their run with the one to the left, and with one above.
  VERGENCE_HD uint32_t links_left() const { return left & 1; }
  VERGENCE_HD uint32_t links_above() const {
    const uint32_t left_pixel_does_it = left & above << 1 & left_above;
    return above & ~left_pixel_does_it;
  }
};

/// The bit at which the run that holds another starts.
VERGENCE_HD int run_start(uint32_t starts, int bit) {
  return highest_bit(starts & ((2U << bit) - 1));
}

/// The pixels of a run up to the end of its word, given the words that hold its start.
VERGENCE_HD int run_length(uint32_t starts, uint32_t consistent, int x) {
  const uint32_t ends = (starts | ~consistent) >> 1 | 1U << (kWordPixels - 1);
  return lowest_bit(ends >> x % kWordPixels) + 1;
}

struct FindRuns {
  ImageView<const uint32_t> consistent;
  ImageView<const uint32_t> near_left;
  ImageView<const uint32_t> near_above;
  ImageView<uint32_t> starts;
  ImageView<uint32_t> links;

  VERGENCE_HD uint32_t joins_left(int word, int y) const {
    const uint32_t before = word > 0 ? consistent(word - 1, y) >> (kWordPixels - 1) : 0;
    return consistent(word, y) & (consistent(word, y) << 1 | before) & near_left(word, y);
  }

  VERGENCE_HD void operator()(int word, int y) const {
    Joins joins{joins_left(word, y), 0, 0};
    if (y > 0) {
      joins.above = consistent(word, y) & consistent(word, y - 1) & near_above(word, y);
      joins.left_above = joins_left(word, y - 1);
    }
    starts(word, y) = joins.starts(consistent(word, y));
    links(word, y) = joins.links_left() | joins.links_above();
  }
};

/// A run is known by the pixel number of its start.
struct Patches {
  ImageView<const int16_t> indices;
  ImageView<const uint32_t> consistent;
  ImageView<const uint32_t> starts;
  ImageView<int> parents;  ///< An earlier run of the patch; a root has itself.
  ImageView<int> sizes;    ///< The pixels that a run stands for; later, at a root, the patch's.
  ImageView<uint8_t> classes;
  int min_size;

  VERGENCE_HD int run_of(int x, int y) const {
    const int bit = x % kWordPixels;
    return y * classes.width + x - bit + run_start(starts(x / kWordPixels, y), bit);
  }

  VERGENCE_HD int length_from(int x, int y) const {
    return run_length(starts(x / kWordPixels, y), consistent(x / kWordPixels, y), x);
  }

  VERGENCE_HD DisjointSets sets() const { return {parents.data}; }
};

struct LabelRun : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    parents(x, y) = y * classes.width + x;
    sizes(x, y) = length_from(x, y);
  }
};

#ifdef __CUDACC__
constexpr int kSpeckleTileRows = 16;
constexpr int kSpeckleWarps = 8;

/// As DisjointSets, whose loads and stores cannot reach shared memory.
struct SetsInTile {
  int* parents;

  __device__ int parent_of(int member) const { return static_cast<volatile int*>(parents)[member]; }

  __device__ int root_of(int member) const {
    int parent = parent_of(member);
    while (parent != member) {
      const int grandparent = parent_of(parent);
      if (grandparent != parent) atomicMin(&parents[member], grandparent);
      member = parent;
      parent = grandparent;
    }
    return member;
  }

  __device__ void unite(int a, int b) const {
    while ((a = root_of(a)) != (b = root_of(b))) {
      const int later = std::max(a, b);
      if (atomicCAS(&parents[later], later, std::min(a, b)) == later) return;
    }
  }
};

struct WordOfRuns {
  uint32_t consistent;
  Joins joins;
  int root = 0;  ///< Within the tile, of the run that starts on this lane.
};

/// Each lane brings a pixel of the word. Rows below the image are empty.
__device__ WordOfRuns find_word_of_runs(const Patches& patches, int x, int y) {
  const ImageView<uint8_t>& classes = patches.classes;
  const int column = std::min(x, classes.width - 1);
  const int row = std::min(y, classes.height - 1);
  const int to_left = column > 0 ? -1 : 0;
  const int to_above = row > 0 ? -1 : 0;
  const auto where = [&](bool holds) { return __ballot_sync(kAllLanes, holds && classes.contains(x, y)); };
  const auto joins = [&](int v, int dx, int dy) {
    const bool is_near = IsNear{patches.indices, dx, dy}(column, v);
    const bool are_consistent =
        (classes(column, v) == kConsistent) & (classes(column + dx, v + dy) == kConsistent);
    return where(is_near && are_consistent && dx + dy != 0);
  };
  return {where(classes(column, row) == kConsistent),
          {joins(row, to_left, 0), joins(row, 0, to_above), joins(row + to_above, to_left, 0)}};
}

/// A block finds the runs of a tile that is one word wide, and unites them as far as the tile goes. Most then
/// are known to lie in a large patch, and only the others need to be united across the tiles' borders.
__global__ void __launch_bounds__(kWarpSize* kSpeckleWarps)
    label_tile(const __grid_constant__ Patches patches, ImageView<uint32_t> consistent,
               ImageView<uint32_t> starts, ImageView<uint32_t> links) {
  constexpr int kShare = kSpeckleTileRows / kSpeckleWarps;
  __shared__ int parents[kSpeckleTileRows * kWordPixels];
  __shared__ int sizes[kSpeckleTileRows * kWordPixels];
  __shared__ uint32_t tile_starts[kSpeckleTileRows];
  wait_for_earlier_kernels();
  const int bit = static_cast<int>(threadIdx.x);
  const int left = static_cast<int>(blockIdx.x) * kWordPixels;
  const int top = static_cast<int>(blockIdx.y) * kSpeckleTileRows;
  const SetsInTile sets{parents};
  WordOfRuns words[kShare];
  const auto for_own_rows = [&](const auto& visit) {
#pragma unroll
    for (int i = 0; i < kShare; ++i) visit(static_cast<int>(threadIdx.y) * kShare + i, words[i]);
    __syncthreads();
  };
  const auto run_in = [&](int row) { return row * kWordPixels + run_start(tile_starts[row], bit); };
  const auto starts_run = [&](int row) { return (tile_starts[row] >> bit & 1) != 0; };

  for_own_rows([&](int row, WordOfRuns& word) {
    word = find_word_of_runs(patches, left + bit, top + row);
    parents[row * kWordPixels + bit] = row * kWordPixels + bit;
    sizes[row * kWordPixels + bit] = 0;
    if (bit == 0) tile_starts[row] = word.joins.starts(word.consistent);
  });
  for_own_rows([&](int row, const WordOfRuns& word) {
    if (row > 0 && (word.joins.links_above() >> bit & 1) != 0) sets.unite(run_in(row), run_in(row - 1));
  });
  for_own_rows([&](int row, WordOfRuns& word) {
    if (!starts_run(row)) return;
    word.root = sets.root_of(row * kWordPixels + bit);
    atomicAdd(&sizes[word.root], run_length(tile_starts[row], word.consistent, bit));
  });
  for_own_rows([&](int row, const WordOfRuns& word) {
    const int y = top + row;
    if (bit == 0 && y < starts.height) {
      consistent(blockIdx.x, y) = word.consistent;
      starts(blockIdx.x, y) = tile_starts[row];
      links(blockIdx.x, y) = word.joins.links_left() | (row == 0 ? word.joins.links_above() : 0);
    }
    if (!starts_run(row)) return;
    // A run of a large patch stands for enough pixels by itself.
    const int own = row * kWordPixels + bit;
    const int root = sizes[word.root] >= patches.min_size ? own : word.root;
    patches.parents(left + bit, y) =
        (top + root / kWordPixels) * patches.classes.width + left + root % kWordPixels;
    patches.sizes(left + bit, y) = root == own ? sizes[word.root] : 0;
  });
}
#endif

struct UniteRuns : Patches {
  VERGENCE_HD void operator()(int x, int y) const {
    const auto unite_with = [&](int dx, int dy) {
      if (!classes.contains(x + dx, y + dy) || classes(x + dx, y + dy) != kConsistent ||
          !IsNear{indices, dx, dy}(x, y))
        return;
      const int own = run_of(x, y);
      const int other = run_of(x + dx, y + dy);
      if (sizes.data[own] < min_size || sizes.data[other] < min_size) sets().unite(own, other);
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
      atomic_add(sizes.data[root], sizes.data[run]);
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

struct RunBitmaps {
  Bitmap consistent;
  Bitmap starts;
  Bitmap links;
};

/// Gives `patches` its bitmaps, and labels the runs.
RunBitmaps find_runs(Device& device, const OutlierMap& classes, Patches& patches) {
  const int width = classes.width();
  const int height = classes.height();
  const int words = divide_up(width, kWordPixels);
  RunBitmaps runs{device.is_cuda() ? Bitmap(device, words, height) : mark_consistent(device, classes),
                  {device, words, height},
                  {device, words, height}};
  patches.consistent = runs.consistent.view();
  patches.starts = runs.starts.view();
#ifdef __CUDACC__
  if (device.is_cuda()) {
    launch_early(device, label_tile, dim3(words, divide_up(height, kSpeckleTileRows)),
                 dim3(kWarpSize, kSpeckleWarps), patches, runs.consistent.writable(), runs.starts.writable(),
                 runs.links.writable());
    return runs;
  }
#endif
  const Bitmap near_left = mark_pixels(device, 1, width, height, IsNear{patches.indices, -1, 0});
  const Bitmap near_above = mark_pixels(device, 0, width, height, IsNear{patches.indices, 0, -1});
  for_each(device, words, height,
           FindRuns{patches.consistent, near_left.view(), near_above.view(), runs.starts.writable(),
                    runs.links.writable()});
  for_each_marked(device, runs.starts, LabelRun{patches});
  return runs;
}

}  // namespace

void remove_speckles(Device& device, const Image<int16_t>& indices, int min_size, OutlierMap& classes) {
  if (min_size <= 1) return;
  Image<int> parents(device, classes.width(), classes.height());
  Image<int> sizes(device, classes.width(), classes.height());
  Patches patches{indices.view(), {}, {}, parents.writable(), sizes.writable(), classes.writable(), min_size};
  const RunBitmaps runs = find_runs(device, classes, patches);
  for_each_marked(device, runs.links, UniteRuns{patches});
  for_each_marked(device, runs.starts, AddRunToRoot{patches});
  for_each_marked(device, runs.starts, MarkRunIfSmall{patches});
}

}  // namespace vergence
