// A block lists the mismatched pixels of its tile, and then has a thread follow each of their rays.
#include "gpu/refine/rays.h"
#include "gpu/runtime/launch.cuh"

namespace vergence {
namespace {

constexpr int kRayTileRows = 4;
constexpr int kRayTilePixels = kRayTileRows * kWarpSize;
constexpr int kRayThreads = 256;

/// A thread loads this many steps at a time, since it would otherwise wait for each.
constexpr int kStepsTogether = 4;
static_assert(kRayReach % kStepsTogether == 0);

__device__ float first_along(const ImageView<const uint8_t>& classes, const ImageView<float>& filled, int x,
                             int y, Ray ray) {
  // A step is a half or a whole pixel in each direction, rounded towards the start.
  const auto steps_inside = [](int place, int half_pixels, int size) {
    const int room = half_pixels < 0 ? place : size - 1 - place;
    return half_pixels == 0 ? kRayReach : std::abs(half_pixels) == 2 ? room : 2 * room + 1;
  };
  const int reach = std::min(
      {int{kRayReach}, steps_inside(x, ray.dx, classes.width), steps_inside(y, ray.dy, classes.height)});
  const auto offset_of = [&](int step) { return step * ray.dy / 2 * classes.width + step * ray.dx / 2; };
  const int start = y * classes.width + x;
  // The rounding repeats every second step.
  const int two_steps = offset_of(2);
  const int odd_step = offset_of(1);
  for (int done = 0, pixel = start; done < reach;
       done += kStepsTogether, pixel += kStepsTogether / 2 * two_steps) {
    int found = start;
#pragma unroll
    for (int i = kStepsTogether; i > 0; --i) {
      const int at = done + i <= reach ? pixel + i / 2 * two_steps + i % 2 * odd_step : start;
      if (classes.data[at] != kMismatched) found = at;
    }
    if (found != start) return filled.data[found];
  }
  return kInvalidDisparity;
}

__global__ void __launch_bounds__(kRayThreads)
    fill_mismatches(ImageView<const uint8_t> classes, ImageView<float> filled) {
  __shared__ uint8_t listed[kRayTilePixels];
  __shared__ int counts[kRayThreads / kWarpSize];
  wait_for_earlier_kernels();
  const int thread = static_cast<int>(threadIdx.x);
  const auto x_of = [](int place) { return static_cast<int>(blockIdx.x) * kWarpSize + place % kWarpSize; };
  // A tile's rows lie far apart, so that a patch of mismatches is shared among many blocks.
  const auto y_of = [](int place) { return static_cast<int>(blockIdx.y + place / kWarpSize * gridDim.y); };
  const bool is_mismatched = thread < kRayTilePixels && classes.contains(x_of(thread), y_of(thread)) &&
                             classes(x_of(thread), y_of(thread)) == kMismatched;
  const unsigned in_row = __ballot_sync(kAllLanes, is_mismatched);
  if (thread % kWarpSize == 0) counts[thread / kWarpSize] = __popc(in_row);
  const int count = __syncthreads_count(is_mismatched);
  if (is_mismatched) {
    int before = __popc(in_row & ((1U << thread % kWarpSize) - 1));
    for (int row = 0; row < thread / kWarpSize; ++row) before += counts[row];
    listed[before] = thread;
  }
  __syncthreads();

  const int ray = thread % kRays;
  for (int first = thread / kWarpSize * 2; first < count; first += kRayThreads / kRays) {
    // Each half of a warp takes a pixel. If there is only one left, both take it.
    const int half = thread % kWarpSize / kRays;
    const int place = listed[std::min(first + half, count - 1)];
    const float own = first_along(classes, filled, x_of(place), y_of(place), Ray::number(ray));
    const int found = __popc(__ballot_sync(kAllLanes, own != kInvalidDisparity) >> half * kRays & 0xFFFF);
    int rank = 0;
#pragma unroll
    for (int other = 0; other < kRays; ++other) {
      const float value = __shfl_sync(kAllLanes, own, other, kRays);
      rank += value < own || (value == own && other < ray) ? 1 : 0;
    }
    // The lower median wins. A pixel whose rays found nothing keeps its value.
    if (found > 0 && rank == (found - 1) / 2) filled(x_of(place), y_of(place)) = own;
  }
}

}  // namespace

void fill_mismatches_on_gpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled) {
  launch_early(device, fill_mismatches,
               dim3(divide_up(classes.width, kWarpSize), divide_up(classes.height, kRayTileRows)),
               kRayThreads, classes, filled);
}

}  // namespace vergence
