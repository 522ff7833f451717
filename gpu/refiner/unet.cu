#include "gpu/refiner/slab_sums.cuh"

namespace vergence {
namespace {

constexpr int kPatchWarps = 4;
constexpr int kWarpRows = 4;
constexpr int kPatchThreads = kPatchWarps * kWarpSize;

/// Copies a piece to shared memory, or writes zeros if it does not exist. From compute capability 8.0, the
/// copy bypasses the registers, and is only done after finish_copies.
__device__ void start_copy(uint4* shared, const uint4* global, bool exists = true) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  const int bytes = exists ? sizeof(uint4) : 0;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(global), "r"(bytes)
               : "memory");
#else
  *shared = exists ? *global : uint4{};
#endif
}

__device__ void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

__device__ uint4 relu(uint4 piece) {
  auto* pairs = reinterpret_cast<__half2*>(&piece);
  VERGENCE_UNROLL
  for (int i = 0; i < 4; ++i) {
#if __CUDA_ARCH__ >= 800
    pairs[i] = __hmax2(pairs[i], __half2{});
#else
    pairs[i] = __hmul2(pairs[i], __hgt2(pairs[i], __half2{}));
#endif
  }
  return piece;
}

/// A block computes one slab of outputs for a patch that is one tile wide, and a warp takes several of its
/// rows, so that each input that it loads serves three of them. While one block waits for its next slab of
/// inputs, the others on its multiprocessor compute.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): its loops are unrolled, and share registers.
__global__ void __launch_bounds__(kPatchThreads, 3) convolve_patch(const __grid_constant__ LayerWork work) {
  constexpr int kRowPieces = (kTileRows + 2) * kPiecesInSlab;
  constexpr int kPatchRows = kPatchWarps * kWarpRows + 2;
  static_assert(kPatchThreads == kWeightPieces);
  __shared__ uint4 patch[kPatchRows][kRowPieces];
  __shared__ uint4 weights[kTaps][kWeightPieces];
  const int thread = threadIdx.y * kWarpSize + threadIdx.x;
  const int output_slab = blockIdx.x;
  const int x = blockIdx.y * kTileRows + lane_pixel();
  const int top = blockIdx.z * kPatchWarps * kWarpRows;
  // The input and the output have the same shape.
  const int slabs = work.input.slabs();
  const int pitch = slabs * work.input.width * kPiecesInSlab;
  const auto is_inside = [&](int column, int row) {
    return static_cast<unsigned>(column) < work.input.width && static_cast<unsigned>(row) < work.input.height;
  };

  const auto start_slab = [&](int slab) {
    const uint4* taps = weights_at(work.layer, slab, output_slab, slabs) + thread;
    VERGENCE_UNROLL
    for (int tap = 0; tap < kTaps; ++tap, taps += slabs * slabs * kWeightPieces)
      start_copy(&weights[tap][thread], taps);
    // A warp takes every fourth row, in steps of eight pixels.
    const uint4* source = pieces_at(work.input, x - 1, top - 1 + threadIdx.y, slab) + lane_piece();
    VERGENCE_UNROLL
    for (int first_row = 0; first_row < kPatchRows; first_row += kPatchWarps, source += kPatchWarps * pitch) {
      const int row = first_row + threadIdx.y;
      VERGENCE_UNROLL
      for (int piece = 0; piece < kRowPieces; piece += kWarpSize) {
        if (row < kPatchRows && piece + threadIdx.x < kRowPieces)
          start_copy(&patch[row][piece + threadIdx.x], source + piece,
                     is_inside(x - 1 + piece / kPiecesInSlab, top - 1 + row));
      }
    }
  };
  const auto each_output = [&](const auto& visit) {
    const int y = top + threadIdx.y * kWarpRows;
    uint4* target = pieces_at(work.output, x, y, output_slab) + lane_piece();
    VERGENCE_UNROLL
    for (int row = 0; row < kWarpRows; ++row, target += pitch) {
      visit(row, 0, is_inside(x, y + row), target);
      visit(row, 1, is_inside(x + 8, y + row), target + kWarpSize);
    }
  };

  __builtin_assume(threadIdx.x < kWarpSize && threadIdx.y < kPatchWarps);
  wait_for_earlier_kernels();
  start_slab(0);
  SlabSums sums[kWarpRows];
  VERGENCE_UNROLL
  for (int row = 0; row < kWarpRows; ++row) sums[row].start_with_biases(work.layer, output_slab);
  if (work.kind == LayerWork::kSecondOfBlock) {
    each_output([&](int row, int half, bool exists, const uint4* piece) {
      sums[row].add_piece(half, exists ? *piece : uint4{});
    });
  }

  for (int slab = 1;; ++slab) {
    finish_copies();
    VERGENCE_UNROLL
    for (int column = 0; column < 3; ++column) {
      const uint4* corner = patch[threadIdx.y * kWarpRows] + column * kPiecesInSlab + threadIdx.x;
      uint4 inputs[kWarpRows + 2][2];
      VERGENCE_UNROLL
      for (int i = 0; i < 2 * (kWarpRows + 2); ++i)
        inputs[i / 2][i % 2] = relu(corner[i / 2 * kRowPieces + i % 2 * kWarpSize]);
      VERGENCE_UNROLL
      for (int i = 0; i < 3 * kTilesInSlab; ++i) {
        const int tap_row = i / kTilesInSlab;
        const int tile = i % kTilesInSlab;
        const uint4 weight = weights[3 * tap_row + column][tile * kWarpSize + threadIdx.x];
        VERGENCE_UNROLL
        for (int row = 0; row < kWarpRows; ++row)
          add_product(sums[row].tiles[tile], inputs[row + tap_row][0], inputs[row + tap_row][1], weight);
      }
    }
    if (slab == slabs) break;
    __syncthreads();
    start_slab(slab);
  }
  each_output([&](int row, int half, bool exists, uint4* piece) {
    if (exists) *piece = sums[row].piece(half);
  });
}

/// Convolves one tile of the coarser level by a kernel of Side × Side, at a stride of Side. The block has a
/// warp for each slab of outputs.
template <int Side>
__device__ SlabSums sum_coarse_tile(const LayerWork& work) {
  const int x = blockIdx.x * kTileRows + lane_pixel();
  const int slabs = work.input.slabs();
  SlabSums sums;
  sums.start_with_biases(work.layer, threadIdx.y);
  wait_for_earlier_kernels();
#pragma unroll 2
  for (int slab = 0; slab < slabs; ++slab) {
    VERGENCE_UNROLL
    for (int tap = 0; tap < Side * Side; ++tap) {
      const uint4* row = pieces_at(work.input, 0, Side * blockIdx.y + tap / Side, slab);
      sums.add_inputs(load_piece(row, Side * x + tap % Side, work.input.width),
                      load_piece(row, Side * (x + 8) + tap % Side, work.input.width),
                      weights_at(work.layer, tap * slabs + slab, threadIdx.y, blockDim.y));
    }
  }
  return sums;
}

__global__ void step_down(const __grid_constant__ LayerWork work) {
  SlabSums sums = sum_coarse_tile<2>(work);
  VERGENCE_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int x = blockIdx.x * kTileRows + lane_pixel() + 8 * half;
    if (x < work.output.width)
      pieces_at(work.output, x, blockIdx.y, threadIdx.y)[lane_piece()] = sums.piece(half);
  }
}

__global__ void step_up(const __grid_constant__ LayerWork work) {
  const SlabSums sums = sum_coarse_tile<1>(work);
  VERGENCE_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int x = blockIdx.x * kTileRows + lane_pixel() + 8 * half;
    if (x >= work.input.width) return;
    const auto target = [&](int i) {
      return pieces_at(work.output, 2 * x + i % 2, 2 * blockIdx.y + i / 2, threadIdx.y) + lane_piece();
    };
    // All four are loaded first, since the compiler cannot move a load ahead of a store.
    const uint4 finer[4] = {*target(0), *target(1), *target(2), *target(3)};
    VERGENCE_UNROLL
    for (int i = 0; i < 4; ++i) {
      SlabSums total = sums;
      total.add_piece(half, finer[i]);
      *target(i) = total.piece(half);
    }
  }
}

}  // namespace

void run_layer_on_gpu(Device& device, const LayerWork& work) {
  if (work.kind == LayerWork::kDown || work.kind == LayerWork::kUp) {
    const bool is_down = work.kind == LayerWork::kDown;
    const FeatureView& coarser = is_down ? work.output : work.input;
    launch_early(device, is_down ? step_down : step_up,
                 dim3(divide_up(coarser.width, kTileRows), coarser.height),
                 dim3(kWarpSize, work.output.slabs()), work);
    return;
  }
  const dim3 blocks(work.output.slabs(), divide_up(work.output.width, kTileRows),
                    divide_up(work.output.height, kPatchWarps * kWarpRows));
  launch_early(device, convolve_patch, blocks, dim3(kWarpSize, kPatchWarps), work);
}

}  // namespace vergence
