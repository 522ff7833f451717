#include <array>

#include "gpu/cost/census_kernels.h"
#include "gpu/runtime/launch.cuh"

namespace vergence {
namespace {

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 8;
constexpr int kApron = kMaxCensusSide - 1;

template <int Width>
__global__ void census_kernel(ImageView<const uint16_t> grey, int height, ImageView<uint64_t> descriptors) {
  __shared__ int tile[kTileHeight + kApron][kTileWidth + kApron];
  const int tile_x = blockIdx.x * kTileWidth;
  const int tile_y = blockIdx.y * kTileHeight;
  for (int row = threadIdx.y; row < kTileHeight + height - 1; row += kTileHeight) {
    for (int column = threadIdx.x; column < kTileWidth + Width - 1; column += kTileWidth) {
      tile[row][column] = grey.clamped(tile_x + column - Width / 2, tile_y + row - height / 2);
    }
  }
  __syncthreads();

  const int x = tile_x + threadIdx.x;
  const int y = tile_y + threadIdx.y;
  if (!grey.contains(x, y)) return;
  const int centre = tile[threadIdx.y + height / 2][threadIdx.x + Width / 2];
  uint64_t low = 0;
  uint64_t high = 0;
  for (int row = height - 1; row >= 0; --row) {
    // A darker neighbour gives a negative difference, whose sign bit is shifted in.
    uint32_t bits = 0;
#pragma unroll
    for (int column = Width - 1; column >= 0; --column) {
      bits = __funnelshift_l(tile[threadIdx.y + row][threadIdx.x + column] - centre, bits, 1);
    }
    int count = Width;
    if (row == height / 2) {
      constexpr uint32_t kBeforeCentre = (1U << (Width / 2)) - 1;
      bits = (bits & kBeforeCentre) | (bits >> 1 & ~kBeforeCentre);
      count = Width - 1;
    }
    high = high << count | low >> (64 - count);
    low = low << count | bits;
  }
  descriptors(x, y) = low;
  if (descriptors.channels > 1) descriptors(x, y, 1) = high;
}

constexpr int kRunLength = 16;
constexpr int kHammingThreads = 128;

template <int Words>
struct Descriptor {
  uint64_t words[Words];

  __device__ static Descriptor load(const ImageView<const uint64_t>& image, int x, int y) {
    Descriptor descriptor;
#pragma unroll
    for (int i = 0; i < Words; ++i) descriptor.words[i] = __ldg(&image(clamp_index(x, image.width), y, i));
    return descriptor;
  }

  __device__ uint32_t distance(const Descriptor& other) const {
    uint32_t sum = 0;
#pragma unroll
    for (int i = 0; i < Words; ++i) sum += __popcll(words[i] ^ other.words[i]);
    return sum;
  }
};

/// A thread makes four neighbouring disparities for a run of pixels. From one pixel to the next its four
/// right descriptors slide by one, so each step loads only one.
template <int Words>
__global__ void hamming_kernel(const __grid_constant__ HammingJob job) {
  const int quads = job.cost.stride / 4;
  const int thread = blockIdx.x * kHammingThreads + threadIdx.x;
  const int index = thread % quads * 4;
  const int first_x = thread / quads * kRunLength;
  const int y = blockIdx.y;
  if (first_x >= job.cost.width) return;

  const int first_match = first_x - job.cost.range.min - index;
  Descriptor<Words> right[kRunLength + 3];
#pragma unroll
  for (int i = 0; i < kRunLength + 3; ++i)
    right[i] = Descriptor<Words>::load(job.right, first_match - 3 + i, y);

  uint32_t inside = 0;  // 0xFF for each of the four whose match is in the image
#pragma unroll
  for (int i = -3; i < 0; ++i) inside = inside << 8 | (job.right.has_column(first_match + i) ? 0xFF : 0);

  const uint32_t cap = (job.cap << 8 | 0xFF) * 0x10001U;
  const uint32_t outside = job.outside_cost * 0x01010101U;
  const auto scaled = [&](uint32_t a, uint32_t b) {
    return __vminu2((a + (b << 16)) * job.scale + 0x800080, cap);
  };
  auto* out = reinterpret_cast<uint32_t*>(job.cost.at(first_x, y) + index);
#pragma unroll
  for (int i = 0; i < kRunLength; ++i) {
    const auto left = Descriptor<Words>::load(job.left, first_x + i, y);
    const uint32_t costs = __byte_perm(scaled(left.distance(right[i + 3]), left.distance(right[i + 2])),
                                       scaled(left.distance(right[i + 1]), left.distance(right[i])), 0x7531);
    inside = inside << 8 | (job.right.has_column(first_match + i) ? 0xFF : 0);
    if (first_x + i < job.cost.width) out[i * quads] = (costs & inside) | (outside & ~inside);
  }
}

}  // namespace

void census_on_gpu(Device& device, ImageView<const uint16_t> grey, CensusWindow window,
                   ImageView<uint64_t> descriptors) {
  const std::array kernels{census_kernel<3>, census_kernel<5>, census_kernel<7>, census_kernel<9>,
                           census_kernel<11>};
  launch(device, kernels.at(window.width / 2 - 1),
         dim3(divide_up(grey.width, kTileWidth), divide_up(grey.height, kTileHeight)),
         dim3(kTileWidth, kTileHeight), grey, window.height, descriptors);
}

void hamming_on_gpu(Device& device, const HammingJob& job) {
  const int threads_per_row = divide_up(job.cost.width, kRunLength) * (job.cost.stride / 4);
  launch(device, job.left.channels == 1 ? hamming_kernel<1> : hamming_kernel<2>,
         dim3(divide_up(threads_per_row, kHammingThreads), job.cost.height), kHammingThreads, job);
}

}  // namespace vergence
