// A thread works out one pixel, and its warp multiplies 32 of them on the tensor cores. The channels pass
// between the two through shared memory, so the network's inputs and outputs are never stored.
#include "gpu/refiner/pixel.h"
#include "gpu/refiner/slab_sums.cuh"

namespace vergence {
namespace {

constexpr int kEndWarps = 4;
constexpr int kTilesInWarp = kWarpSize / kTileRows;

/// These approximations are far finer than the half precision of the layers.
struct GpuMaths {
  __device__ static float logarithm(float value) {
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value * 0.69314718F;
  }

  template <int Count>
  __device__ static void log(float* values) {
    VERGENCE_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = logarithm(values[i]);
  }

  template <int Count>
  __device__ static void asinh(float* values) {
    VERGENCE_UNROLL
    for (int i = 0; i < Count; ++i) {
      float root = fmaf(values[i], values[i], 1);
      asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(root));
      values[i] = copysignf(logarithm(fabsf(values[i]) + root), values[i]);
    }
  }

  template <int Count>
  __device__ static void exp(float* values) {
    VERGENCE_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = __expf(values[i]);
  }
};

__global__ void __launch_bounds__(kWarpSize* kEndWarps, 4) run_stem(const __grid_constant__ PassEnd work) {
  constexpr int kPieces = kPaddedInputs / 8;
  __shared__ uint4
      pixels_of[kEndWarps][kWarpSize][kPieces + 1];  // One more spreads the pixels over the banks.
  auto& pixels = pixels_of[threadIdx.y];
  const int first = blockIdx.x * kWarpSize;
  const int y = blockIdx.y * kEndWarps + threadIdx.y;
  wait_for_earlier_kernels();
  if (y >= work.finest.height) return;

  float inputs[kPaddedInputs];
  work.pass.write_inputs<GpuMaths>(first + threadIdx.x, y, inputs);
  VERGENCE_UNROLL
  for (int i = 0; i < kPieces; ++i)
    pixels[threadIdx.x][i] = pack_halves(reinterpret_cast<const float(&)[8]>(inputs[8 * i]));
  __syncwarp();

  for (int output_slab = 0; output_slab < work.finest.slabs(); ++output_slab) {
    VERGENCE_UNROLL
    for (int tile = 0; tile < kTilesInWarp; ++tile) {
      const int pixel = tile * kTileRows + lane_pixel();
      SlabSums sums;
      sums.start_with_biases(work.layer, output_slab);
      VERGENCE_UNROLL
      for (int slab = 0; slab < kPaddedInputs / kSlabChannels; ++slab) {
        const int piece = slab * kPiecesInSlab + lane_piece();
        sums.add_inputs(pixels[pixel][piece], pixels[pixel + 8][piece],
                        weights_at(work.layer, slab, output_slab, work.finest.slabs()));
      }
      VERGENCE_UNROLL
      for (int half = 0; half < 2; ++half) {
        const int x = first + pixel + 8 * half;
        if (x < work.finest.width) pieces_at(work.finest, x, y, output_slab)[lane_piece()] = sums.piece(half);
      }
    }
  }
}

__global__ void __launch_bounds__(kWarpSize* kEndWarps) run_head(const __grid_constant__ PassEnd work) {
  constexpr int kOutputSlabs = kPaddedOutputs / kSlabChannels;
  __shared__ float outputs_of[kEndWarps][kWarpSize][kRefinerOutputs | 1];  // Likewise.
  auto& outputs = outputs_of[threadIdx.y];
  const int first = blockIdx.x * kWarpSize;
  const int y = blockIdx.y * kEndWarps + threadIdx.y;
  wait_for_earlier_kernels();
  if (y >= work.pass.current.height) return;

  SlabSums sums[kTilesInWarp][kOutputSlabs];
  VERGENCE_UNROLL
  for (int i = 0; i < kTilesInWarp * kOutputSlabs; ++i)
    sums[i / kOutputSlabs][i % kOutputSlabs].start_with_biases(work.layer, i % kOutputSlabs);
  for (int slab = 0; slab < work.finest.slabs(); ++slab) {
    const uint4* row = pieces_at(work.finest, 0, y, slab);
    VERGENCE_UNROLL
    for (int i = 0; i < kTilesInWarp * kOutputSlabs; ++i) {
      const int x = first + i / kOutputSlabs * kTileRows + lane_pixel();
      sums[i / kOutputSlabs][i % kOutputSlabs].add_inputs(
          load_piece(row, x, work.finest.width), load_piece(row, x + 8, work.finest.width),
          weights_at(work.layer, slab, i % kOutputSlabs, kOutputSlabs));
    }
  }
  VERGENCE_UNROLL
  for (int i = 0; i < 2 * kTilesInWarp; ++i) {
    float* target = outputs[8 * i + lane_pixel()];
    VERGENCE_UNROLL
    for (int k = 0; k < 8 * kOutputSlabs; ++k) {
      const int channel = k / 8 * kSlabChannels + lane_piece() * 8 + k % 8;
      if (channel < kRefinerOutputs) target[channel] = sums[i / 2][k / 8].at(i % 2, k % 8);
    }
  }
  __syncwarp();
  const int x = first + threadIdx.x;
  if (x < work.pass.current.width) work.pass.read_outputs<GpuMaths>(x, y, outputs[threadIdx.x]);
}

}  // namespace

void run_stem_on_gpu(Device& device, const PassEnd& work) {
  launch_early(device, run_stem,
               dim3(divide_up(work.finest.width, kWarpSize), divide_up(work.finest.height, kEndWarps)),
               dim3(kWarpSize, kEndWarps), work);
}

void run_head_on_gpu(Device& device, const PassEnd& work) {
  const auto& map = work.pass.current;
  launch_early(device, run_head, dim3(divide_up(map.width, kWarpSize), divide_up(map.height, kEndWarps)),
               dim3(kWarpSize, kEndWarps), work);
}

}  // namespace vergence
