#include "gpu/superres/blur.h"

#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

struct BlurTaps {
  int radius;
  float weights[static_cast<int>(3 * kMaxBlurSigma) + 1] = {};

  BlurTaps(float sigma, double gain) : radius(static_cast<int>(std::ceil(3 * sigma))) {
    const auto bell = [sigma](int distance) {
      return std::exp(-0.5 * distance * distance / (sigma * sigma));
    };
    double sum = 0;
    for (int distance = -radius; distance <= radius; ++distance) sum += bell(distance);
    for (int distance = 0; distance <= radius; ++distance)
      weights[distance] = static_cast<float>(gain * bell(distance) / sum);
  }
};

template <class T, bool Down>
struct BlurPass {
  const T* source;
  float* target;
  BlurTaps taps;

  template <class Run>
  VERGENCE_HD RunSums<0> operator()(const Run& run) const {
    float sums[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) sums[i] = taps.weights[0] * static_cast<float>(run(source, i));
    for (int distance = 1; distance <= taps.radius; ++distance) {
      const int dx = Down ? 0 : distance;
      const int dy = Down ? distance : 0;
      const float weight = taps.weights[distance];
      VERGENCE_VECTORISE
      for (int i = 0; i < Run::kLength; ++i)
        sums[i] += weight * static_cast<float>(run(source, i, -dx, -dy) + run(source, i, dx, dy));
    }
    for (int i = 0; i < Run::kLength; ++i) run(target, i) = sums[i];
    return {};
  }
};

#ifdef __CUDACC__
constexpr int kBlurThreads = 128;
constexpr int kBlurRows = 16;

/// The columns that a block writes. The others that it reads are rounded up to whole sectors of memory.
template <int Radius>
constexpr int kBlurColumns = kBlurThreads - 2 * round_up(Radius, 4);

/// Does both passes for a tile, and rounds as they do. A thread takes a column, which stays in its registers
/// between them. The taps beyond their own radius are 0.
template <class T, int Radius>
__global__ void __launch_bounds__(kBlurThreads)
    blur_tile(ImageView<const T> source, ImageView<float> target, const __grid_constant__ BlurTaps across,
              const __grid_constant__ BlurTaps down) {
  constexpr int kReadRows = kBlurRows + 2 * Radius;
  constexpr int kMargin = (kBlurThreads - kBlurColumns<Radius>) / 2;
  __shared__ T tile[kReadRows][kBlurThreads];
  wait_for_earlier_kernels();
  const int own = static_cast<int>(threadIdx.x);
  const int x = static_cast<int>(blockIdx.x) * kBlurColumns<Radius> - kMargin + own;
  const int top = static_cast<int>(blockIdx.y) * kBlurRows;
  const T* column = &source(mirror_index(x, source.width), 0, blockIdx.z);
  if (top >= Radius && top + kBlurRows + Radius <= source.height) {
#pragma unroll
    for (int j = 0; j < kReadRows; ++j) tile[j][own] = column[(top - Radius + j) * source.width];
  } else {
    T values[kReadRows];
#pragma unroll
    for (int j = 0; j < kReadRows; ++j)
      values[j] = column[mirror_index(top - Radius + j, source.height) * source.width];
#pragma unroll
    for (int j = 0; j < kReadRows; ++j) tile[j][own] = values[j];
  }
  __syncthreads();
  if (own < kMargin || own >= kBlurThreads - kMargin || x >= source.width) return;

  const auto filter = [](const auto* middle, const BlurTaps& taps) {
    float sum = taps.weights[0] * static_cast<float>(middle[0]);
#pragma unroll
    for (int distance = 1; distance <= Radius; ++distance)
      sum += taps.weights[distance] * static_cast<float>(middle[-distance] + middle[distance]);
    return sum;
  };
  float halfway[kReadRows];
#pragma unroll
  for (int j = 0; j < kReadRows; ++j) halfway[j] = filter(&tile[j][own], across);
  float* const out = &target(x, top, blockIdx.z);
#pragma unroll
  for (int j = 0; j < kBlurRows; ++j) {
    const float sum = filter(&halfway[j + Radius], down);
    if (top + j < target.height) out[j * target.width] = sum;
  }
}

/// Takes the first radius that is wide enough, and returns false if none is.
template <int Radius, int... Wider, class T>
bool blur_in_tiles(Device& device, const Image<T>& image, Image<float>& blurred, const BlurTaps& across,
                   const BlurTaps& down) {
  if (across.radius > Radius) {
    if constexpr (sizeof...(Wider) > 0) return blur_in_tiles<Wider...>(device, image, blurred, across, down);
    return false;
  }
  const dim3 tiles(divide_up(image.width(), kBlurColumns<Radius>), divide_up(image.height(), kBlurRows),
                   image.channels());
  launch_early(device, blur_tile<T, Radius>, tiles, kBlurThreads, image.view(), blurred.writable(), across,
               down);
  return true;
}
#endif

}  // namespace

template <class T>
Image<float> gaussian_blur(Device& device, const Image<T>& image, float sigma, float gain) {
  const BlurTaps across(sigma, gain);
  const BlurTaps down(sigma, 1);
  Image<float> blurred(device, image.width(), image.height(), image.channels());
#ifdef __CUDACC__
  if (device.is_cuda() && blur_in_tiles<3, 5, 6, 7, 9>(device, image, blurred, across, down)) return blurred;
#endif
  Image<float> halfway(device, image.width(), image.height(), image.channels());
  for_each_run(device, {image, across.radius, 0}, BlurPass<T, false>{image.data(), halfway.data(), across});
  for_each_run(device, {image, 0, down.radius}, BlurPass<float, true>{halfway.data(), blurred.data(), down});
  return blurred;
}

template Image<float> gaussian_blur(Device&, const Image<float>&, float, float);
template Image<float> gaussian_blur(Device&, const Image<int>&, float, float);

}  // namespace vergence
